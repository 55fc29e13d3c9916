import pytest
from attrs import frozen

from domain.data.faults import InvalidRequest
from turnbook.codec import dump, load


@frozen
class Trip:
    from_: int
    to: int


def test_a_field_named_after_a_keyword_loses_its_underscore_on_the_wire():
    assert dump(Trip(1, 2)) == {"from": 1, "to": 2}
    assert load({"from": 1, "to": 2}, Trip) == Trip(1, 2)


def test_faults_name_such_a_field_as_the_wire_does():
    with pytest.raises(InvalidRequest) as caught:
        load({"from_": 1, "to": 2}, Trip)
    assert {(fault.pointer, fault.detail) for fault in caught.value.faults} == {
        ("/from", "This field is required."),
        ("/from_", "Unknown field. The fields here are from, to."),
    }
