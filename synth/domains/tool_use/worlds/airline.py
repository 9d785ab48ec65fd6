"""Bookings under a policy."""

from synth.domains.tool_use.world import (
    Amount,
    Change,
    Choice,
    Condition,
    Field,
    Link,
    Table,
    Task,
    World,
)
from synth.domains.tool_use.worlds.words import CITIES, PEOPLE, split, times

_DAYS_AHEAD = range(2, 40)
_ORIGIN = Field(split("Dallas, Newark, Oakland, Montreal, Orlando"), "leaves from {}")
_DESTINATION = Field(CITIES, "is for a trip to {} | goes to {}")

_PASSENGER = Table(
    "passenger",
    "P######",
    "the passenger {}",
    {
        "name": Field(PEOPLE, "is {}"),
        "membership": Field(
            split("regular, silver, gold"), "is a {} member", lookalike="previous_membership"
        ),
        "miles": Field(range(2000, 60000, 500), "has {} miles", lookalike="miles_spent"),
    },
)
_BOOKING = Table(
    "booking",
    "??#?#?",
    "the booking to {} | the trip to {}",
    {
        "destination": _DESTINATION,
        "origin": _ORIGIN,
        "passenger_id": Link("passenger", "belongs to passenger {}"),
        "date": Field(
            _DAYS_AHEAD, "departs on {} | is for {}", dates=True, lookalike="fare_lock_expiry"
        ),
        "fare_class": Field(
            split("saver, standard, flex"), "is in the {} class", lookalike="previous_fare_class"
        ),
        "fare": Field(
            range(140, 900), "has a fare of ${} | cost ${}", lookalike="average_fare_on_route"
        ),
    },
)
_FLIGHT = Table(
    "flight",
    "QA####",
    "the flight to {}",
    {
        "origin": _ORIGIN,
        "destination": _DESTINATION,
        "date": Field(_DAYS_AHEAD, "flies on {}", dates=True),
        "departs": Field(times(6, 21, 15), "leaves at {}"),
        "duration_minutes": Field(range(95, 330, 5), "takes {} minutes"),
        "price": Field(range(120, 700), "costs ${}"),
    },
)

AIRLINE = World(
    "airline",
    "You are a booking agent for an airline. | You help an airline's passengers manage their"
    " bookings.",
    tables=[_PASSENGER, _BOOKING],
    account="passenger",
    tasks=[
        Task(
            "booking",
            "cancel {it} | cancel {it} and get a refund",
            policy=[
                Condition("fare_class", "!=", "bookings in the {} class cannot be cancelled"),
                Condition(
                    "date",
                    ">=",
                    "a booking can be cancelled no later than {} days before departure"
                    " | cancellations need at least {} days' notice",
                    range(3, 22),
                ),
            ],
            settings={"fee": Field(range(25, 120, 5), "the cancellation fee is ${}")},
            amount=Amount(
                "refund", "fare - fee", "the refund is the fare less the cancellation fee"
            ),
            change=Change(
                "cancel_booking",
                "Cancel a booking, and refund an amount in dollars.",
                arguments=["refund"],
                sets={"status": "cancelled"},
                does="cancel {it} and refund ${refund}",
                done="{it} has been cancelled, and ${refund} will be refunded",
            ),
        ),
        Task(
            "booking",
            "move {it} to another day | change the flight on {it}",
            policy=[
                Condition(
                    "fare_class",
                    "!=",
                    "a booking in the {} class cannot be moved to another flight",
                )
            ],
            details={
                "date": Field(range(40, 70), "I want to fly on {} | the new date is {}", dates=True)
            },
            choice=Choice(
                _FLIGHT,
                filters=["origin", "destination", "date"],
                wishes=[
                    Condition(
                        "option.departs", ">=", "the flight leaves at {} or later", times(8, 15)
                    ),
                    Condition("option.price", "<=", "it costs at most ${}", range(350, 650, 25)),
                ],
                best={"price": "cheapest", "duration_minutes": "quickest", "departs": "earliest"},
            ),
            change=Change(
                "change_flight",
                "Move a booking to another flight.",
                arguments=["option.flight_id", "date"],
                does="move {it} to flight {flight_id} on {date}",
                done="{it} is now on flight {flight_id} on {date}",
            ),
        ),
        Task(
            "booking",
            "add checked bags to {it} | take extra bags on {it}",
            policy=[
                Condition(
                    "date",
                    ">=",
                    "bags must be added at least {} days before departure",
                    range(3, 13),
                )
            ],
            details={"bag_count": Field(range(2, 6), "I need {} bags | it would be {} bags")},
            settings={"bag_fee": Field(range(25, 75, 5), "each checked bag costs ${}")},
            amount=Amount("charge", "bag_count * bag_fee", "charge for every bag that is added"),
            change=Change(
                "add_bags",
                "Add checked bags to a booking, and charge an amount in dollars.",
                arguments=["bag_count", "charge"],
                does="add {bag_count} bags to {it} for ${charge}",
                done="{bag_count} bags have been added to {it} for ${charge}",
            ),
        ),
        Task(
            "booking",
            "upgrade {it} to business | get {it} moved up to business class",
            policy=[
                Condition(
                    "passenger.miles",
                    ">=",
                    "an upgrade needs a balance of at least {} miles",
                    range(10000, 45000, 5000),
                )
            ],
            wishes=[
                Condition("fare", "<=", "the original fare was ${} or less", range(350, 850, 50))
            ],
            change=Change(
                "upgrade_cabin",
                "Upgrade a booking to business class.",
                sets={"fare_class": "business"},
                does="upgrade {it} to business",
                done="{it} has been upgraded to business",
            ),
        ),
        Task(
            "booking",
            "change the seat on {it} | pick another seat for {it}",
            policy=[
                Condition(
                    "passenger.membership",
                    "!=",
                    "{} members cannot choose their seats",
                    ("regular", "silver"),
                )
            ],
            details={
                "seat": Field(
                    [f"{row}{place}" for row in range(8, 31) for place in "ACDF"],
                    "I would like seat {} | please put me in {}",
                )
            },
            change=Change(
                "assign_seat",
                "Assign a seat to a booking.",
                arguments=["seat"],
                does="assign seat {seat} to {it}",
                done="{it} now has seat {seat}",
            ),
        ),
    ],
)
