from fraylog_client import Table, command
from tests.support.scenes import FACE_TO_FACE


def about_to_act(server, scenario=FACE_TO_FACE):
    """Each seat's link. Ada (red) faces Bram (blue), both have stayed put, and she is to act."""
    links = server.open_table(scenario, seed=1)
    with Table(links["gm"]) as gm:
        for _ in ("ada", "bram"):
            gm.submit(command("stay", gm.get_state().update.view.decisions[0].id))
    return links
