import time

from infra.pubsub.bus import connect
from tests.scaling.loops import in_a_loop


@in_a_loop
async def test_a_stall_of_our_own_process_is_not_taken_for_a_silent_redis(stores):
    """Rate limits would then be counted by each process alone, from nothing."""
    async with connect(stores.redis_url) as client:
        connection = client.managed_connection(None)
        send = connection.send

        async def send_and_stall(commands):
            await send(commands)
            if commands == [("ECHO", "late")]:
                time.sleep(1.1)  # noqa: ASYNC251

        connection.send = send_and_stall
        assert await connection.ask([("ECHO", "late")]) == [b"late"]
