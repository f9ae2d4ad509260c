#include "tests/batch/cluster.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <weft/error.hpp>
#include <weft/support/strings.hpp>

namespace weft::testing {
namespace fs = std::filesystem;
namespace {

std::string short_host_name() { return std::string(trimmed(run_program({"hostname", "-s"}).out)); }

/// Below the range from which the kernel gives ports to outgoing connections, which could take it before Slurm does.
int free_port(int first) {
  for (int port = first;; ++port) {
    const batch::Descriptor probe(::socket(AF_INET, SOCK_STREAM, 0), "cannot make a socket");
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    if (::bind(probe.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) return port;
  }
}

}  // namespace

std::string Cluster::obstacle() {
  if (::geteuid() != 0) return "only root can start Slurm";
  if (!fs::exists("/usr/sbin/slurmctld") || !fs::exists("/usr/sbin/munged")) return "Slurm is not installed";
  if (!run_program({"getent", "ahostsv4", short_host_name()}).out.starts_with("127.0.0.1 ")) {
    return "this host's name does not stand for 127.0.0.1, so Slurm would listen elsewhere";
  }
  return "";
}

Cluster::Cluster() {
  const std::string host = short_host_name(), here = folder_.path();
  const int port = free_port(16000 + ::getpid() % 4000 * 2);
  // munged insists that all can reach its socket.
  fs::permissions(here, fs::perms::group_exec | fs::perms::others_exec, fs::perm_options::add);
  const fs::path configuration =
      folder_.write("slurm.conf", text("ClusterName=test\nSlurmctldHost=", host, "(127.0.0.1)\nSlurmctldPort=", port,
                                       "\nSlurmdPort=", free_port(port + 1), "\nAuthInfo=socket=", here,
                                       "/munge.sock,cred_expire=60\nStateSaveLocation=", here,
                                       "/state\nSlurmdSpoolDir=", here, "/spool\nSlurmctldPidFile=", here,
                                       "/slurmctld.pid\nSlurmdPidFile=", here, "/slurmd.pid\nNodeName=", host,
                                       R"( NodeAddr=127.0.0.1 CPUs=4 RealMemory=4000
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
MailProg=/bin/true
MessageTimeout=60
MaxArraySize=2
SchedulerParameters=batch_sched_delay=0,sched_interval=1
PartitionName=main Nodes=ALL Default=YES
PartitionName=other Nodes=ALL
)"));
  ::setenv("SLURM_CONF", configuration.c_str(), 1);
  REQUIRE(run_program({"/usr/sbin/mungekey", "--create", "--keyfile=" + here + "/munge.key"}).status == 0);
  start({"/usr/sbin/munged", "--foreground", "--key-file=" + here + "/munge.key", "--socket=" + here + "/munge.sock",
         "--pid-file=" + here + "/munge.pid", "--seed-file=" + here + "/munge.seed"});
  wait_until([&] { return run_program({"munge", "--no-input", "--socket=" + here + "/munge.sock"}).status == 0; });
  start({"/usr/sbin/slurmctld", "-D"});
  start({"/usr/sbin/slurmd", "-D"});
  wait_until([] { return run_program({"sinfo", "--noheader", "--partition=main", "--format=%T"}).out == "idle\n"; });
}

/// A daemon must not outlive a test that is killed.
void Cluster::start(Words daemon) {
  daemon.insert(daemon.begin(), {"setpriv", "--pdeathsig", "KILL"});
  daemons_.emplace_front(daemon);
}

Cluster::~Cluster() {
  run_program({"scancel", "--user=root"});
  // A job's supervisor is no child of ours, and would wait for the daemons long after they are gone.
  for (int attempt = 0; attempt < 300 && !run_program({"squeue", "--noheader"}).out.empty(); ++attempt)
    ::usleep(100'000);
}

}  // namespace weft::testing
