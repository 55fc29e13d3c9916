import re

import pytest

from tests.support.server import until
from tests.web import grid
from tests.web.firefox import firefox
from tests.web.visitor import LAPTOP

STATE = """() => document.querySelector('.table[data-status="finished"]') ? "over"
  : document.querySelector('.decision:not([aria-busy="true"])')?.dataset.prompt"""


@pytest.mark.long
def test_a_whole_game_of_solus_grid_is_played_and_replayed_in_firefox(server, anyone):
    with firefox() as tab:
        tab.open(f"{server.url}/#/new/solus-grid?seed=firefox", LAPTOP)
        tab.run("() => localStorage.setItem('turnbook.pace', 0)")
        tab.click("button", "Start game")
        tab.click("dialog button", "Got it")
        made, prompt = set(), None

        def next_prompt(after):
            return until(lambda: (now := tab.run(STATE)) != after and now, 60, "the next decision")

        while (prompt := next_prompt(prompt)) != "over":
            kind, buttons = grid.sensible(tab.text(".decision-body"))
            made.add(kind)
            for pattern in buttons:
                if pattern == grid.A_CITY:
                    tab.click(".city.open")
                else:
                    tab.click(".decision-body button", pattern)

        game = anyone.read({"id": re.search("games/([0-9a-f-]+)", tab.run("() => location.hash"))[1]})
        winner = game["seats"][game["outcome"]["ranking"][0]["seat"]]["name"]
        assert winner in until(lambda: tab.text("dialog h2"))
        assert made >= {"open_auction", "buy_fuel", "build", "power"}
        assert game["state"]["companies"][0]["cities"]
        tab.click("dialog a", "Watch the replay")
        tab.click("button", "Audit passed")
        assert tab.errors == []
