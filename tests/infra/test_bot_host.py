from multiprocessing import Pipe
from subprocess import PIPE, Popen

from infra.children import child_environment, python_module


def test_a_bot_whose_arena_is_interrupted_in_the_middle_of_a_move_ends_silently(tmp_path):
    (tmp_path / "slow.py").write_text("import time\n\n\ndef bot(game, content):\n    time.sleep(0.2)\n")
    ours, theirs = Pipe()
    command = [*python_module("turnbook.bot_host"), "slow:bot", str(theirs.fileno())]
    with Popen(
        command, cwd=tmp_path, env=child_environment(), stdin=PIPE, stderr=PIPE, pass_fds=[theirs.fileno()]
    ) as host:
        theirs.close()
        assert ours.recv() == (None, None)
        ours.send(("seed", {}, {}))
        ours.close()
        assert (host.stderr.read(), host.wait()) == (b"", 0)
