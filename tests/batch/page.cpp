#include "engine/batch/page.hpp"

#include "tests/batch/lab.hpp"

using namespace weft;
using namespace weft::testing;

namespace {

/// Opens the page with `script` after its own, and gives what the script returns. Empty without Chromium.
std::optional<std::string> in_chromium(const std::string& page, const std::string& script) {
  if (run_program({"sh", "-c", "command -v chromium"}).status != 0)
    return skip("Chromium is not installed"), std::nullopt;
  const TemporaryFolder folder;
  const std::string file = folder.write("report.html", page + R"(<script>
    const all = (selector) => [...document.querySelectorAll(selector)];
    const top_row = (table) => all(`#${table} tbody tr:first-child td`).map((cell) => cell.textContent).join("|");
    const click = (selector, name) => all(selector).find((button) => button.textContent === name).click();
    addEventListener("load", () => document.body.replaceChildren("ANSWER " + (() => {)" +
                                                           script + R"(})() + " END"));
    </script>)");
  Words command{"chromium",
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-sync",
                "--disable-background-networking",
                "--disable-component-update",
                "--dump-dom",
                "--user-data-dir=" + (folder / "profile").string(),
                "file://" + file};
  if (::geteuid() == 0) command.emplace_back("--no-sandbox");
  const std::string shown = run_program(command).out;
  const std::size_t start = shown.find("<body>ANSWER ");
  REQUIRE(start != std::string::npos);
  return shown.substr(start + 13, shown.rfind(" END") - start - 13);
}

}  // namespace

TEST_CASE("the page of ten thousand runs sorts and filters and stays small") {
  batch::Ledger ledger{.sweep = {.name = "large.json", .seeds = {0, 1, 2, 3, 4}}, .vars = {"width", "kind"}};
  for (std::size_t number = 0; number < 2000; ++number) {
    ledger.cases.push_back({{text(number / 2 + 1), number % 2 == 0 ? "even" : "odd"}, text("key", number), number});
    for (int seed = 0; seed < 5; ++seed) {
      ledger.records.push_back({"done", "", 1, {{"loss", static_cast<double>(number) + seed}}});
    }
  }
  const std::string page = sweep_page(ledger, rank(ledger), "nowhere");
  CHECK(page.size() < 3'000'000);
  const auto answer = in_chromium(page, R"(
    const seen = [top_row("cases"), all("*").length < 1000, all("img").filter((image) => image.naturalWidth).length];
    click("#runs th button", "width");
    click("#runs th button", "width");
    seen.push(top_row("runs"));
    const filter = all("#runs input")[0];
    filter.value = "odd seed=3";
    filter.dispatchEvent(new Event("input"));
    click("#runs nav button", "›");
    seen.push(top_row("runs"), all("#runs nav small")[0].textContent, all("#runs a")[0].getAttribute("href"));
    return seen.join("; ");)");
  if (!answer) return;
  CHECK(*answer ==
        "1|1|even|5/5|2 ± 2; true; 2; 1000|even|0|done|1|1998|; 985|odd|3|done|1|1972|; 16–30 of 1000; "
        "./runs/key1969-3/report.html");
}

TEST_CASE("users' text stays text in the page and the table") {
  const Lab lab;
  lab.sweep(R"x("description": "<script>window.ran = 1</script>", "set": {"epochs": 2}, "grid": {"width": [2, 3],
    "note": ["</script><script>window.ran = 1</script>", "=1+1", "$(id) \"a\" 'b', {{name}} <!--"]})x");
  REQUIRE(lab.batch("out").status == 0);
  const Words notes = lab.column("out", "note");
  CHECK(Words(notes.begin(), notes.begin() + 3) ==
        Words{"</script><script>window.ran = 1</script>", "=1+1", "$(id) \"a\" 'b', {{name}} <!--"});
  CHECK_THAT(contents(lab / "out/results.csv"), Says(",'=1+1,"));
  const auto answer = in_chromium(contents(lab / "out/report.html"), R"js(
    const notes = all("#runs tbody td:nth-child(2)").slice(0, 3).map((cell) => cell.textContent);
    const has_curves = all("figcaption").some((caption) => caption.textContent.startsWith("History of val/loss"));
    const drawn = all("img").every((image) => image.naturalWidth);
    return [typeof window.ran, document.scripts.length, drawn, has_curves, ...notes].join("; ");)js");
  if (!answer) return;
  CHECK(*answer ==
        "undefined; 3; true; true; &lt;/script&gt;&lt;script&gt;window.ran = 1&lt;/script&gt;; =1+1; "
        "$(id) \"a\" 'b', {{name}} &lt;!--");
}
