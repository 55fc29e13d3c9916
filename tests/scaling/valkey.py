"""Real Valkey servers and clusters, from the built-in server's program."""

from contextlib import ExitStack, contextmanager

from redis import Redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from infra.embedded.binaries import Binaries
from tests.scaling.programs import Program, account_for, free_ports, program_folder
from tests.support.server import until

SLOTS = 16384
QUICK_TIMEOUT_MS = 1500


class Node(Program):
    def __init__(self, folder, *options, clustered=False):
        port, self.bus_port = free_ports(2)
        program = Binaries(account_for(folder), print).valkey()
        if clustered:
            options += ("--cluster-enabled", "yes", "--cluster-port", self.bus_port)
            options += ("--cluster-config-file", f"{port}.conf", "--cluster-node-timeout", QUICK_TIMEOUT_MS)
            options += ("--repl-diskless-sync-delay", 0, "--dbfilename", f"{port}.rdb")
        super().__init__(
            folder,
            port,
            program,
            "--bind",
            "127.0.0.1",
            "--port",
            port,
            "--dir",
            folder,
            "--save",
            "",
            *options,
        )
        self.url = f"redis://127.0.0.1:{port}"
        self.client = Redis.from_url(self.url, decode_responses=True, retry=Retry(NoBackoff(), 1))

    def ask(self, *command):
        return self.client.execute_command(*command)

    @property
    def id(self):
        return self.ask("CLUSTER", "MYID")

    def calls(self, command):
        return self.client.info("commandstats").get(f"cmdstat_{command}", {}).get("calls", 0)

    def sees_a_whole_cluster_of(self, size):
        info = self.ask("CLUSTER", "INFO").split()
        shaking_hands = "handshake" in self.ask("CLUSTER", "NODES")
        return {"cluster_state:ok", f"cluster_known_nodes:{size}"} <= set(info) and not shaking_hands


def set_node_timeout(nodes, ms):
    for node in nodes:
        node.client.config_set("cluster-node-timeout", ms)


@contextmanager
def single(*options):
    with program_folder() as folder, Node(folder, *options) as node:
        yield node


@contextmanager
def cluster(replica=False):
    """Three primaries, and after them a replica of the first if that is asked for."""
    with program_folder() as folder, ExitStack() as stack:
        nodes = [stack.enter_context(Node(folder, clustered=True)) for _ in range(3 + replica)]
        for number, node in enumerate(nodes[:3]):
            node.ask("CLUSTER", "ADDSLOTSRANGE", number * SLOTS // 3, (number + 1) * SLOTS // 3 - 1)
            node.ask("CLUSTER", "SET-CONFIG-EPOCH", number + 1)
        for node in nodes[1:]:
            nodes[0].ask("CLUSTER", "MEET", "127.0.0.1", node.port, node.bus_port)
        until(lambda: all(node.sees_a_whole_cluster_of(len(nodes)) for node in nodes), what="a cluster")
        if replica:
            nodes[3].ask("CLUSTER", "REPLICATE", nodes[0].id)
            until(lambda: nodes[3].client.info("replication").get("master_link_status") == "up")
            until(lambda: all("slave" in node.ask("CLUSTER", "NODES") for node in nodes))
        else:
            # A short timeout forms the cluster sooner. From now on it would only take a slow node for a dead one.
            set_node_timeout(nodes, 60_000)
        yield nodes
