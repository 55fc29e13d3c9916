from api.http import metrics, policies
from api.http.answers import Answer
from api.http.operations import Call, Routes
from services.monitoring import Health, Liveness

route = Routes("Service")


@route("GET", "/health", policies.OPERATOR)
async def get_health(call: Call) -> Health:
    """200 when a move can be made: the database answers and commits."""
    return await call.turnbook.monitoring.health()


@route("GET", "/health/live", policies.OPERATOR)
async def get_liveness(call: Call) -> Liveness:
    """200 while the process answers, whatever the stores do. Restart it only when this fails."""
    return Liveness("ok")


@route("GET", "/metrics", policies.OPERATOR, media={"text/plain": None})
async def get_metrics(call: Call) -> Answer:
    """For Prometheus."""
    monitoring = call.turnbook.monitoring
    stores = metrics.Stores(await monitoring.backlogs(), monitoring.redis_is_up())
    return Answer(metrics.report(stores), "text/plain; version=0.0.4")
