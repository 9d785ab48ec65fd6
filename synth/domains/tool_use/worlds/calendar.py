"""Meetings and rooms."""

from synth.domains.tool_use.world import Change, Choice, Condition, Field, Link, Table, Task, World
from synth.domains.tool_use.worlds.words import PEOPLE, split, times

_TITLES = split("""design review, budget review, sprint planning, launch planning, vendor call,
    client call, team lunch, team retro, hiring sync, sales sync, safety training, board update""")
_DAYS_AHEAD = range(2, 25)
_HOURS = times(9, 17, 30)

_COLLEAGUE = Table(
    "colleague",
    "u####",
    "{}",
    {
        "name": Field(PEOPLE, "is {}"),
        "position": Field(
            split("director, manager, engineer, analyst"),
            "has the position of {}",
            lookalike="previous_position",
        ),
        "office": Field(
            split("Berlin, Lisbon, Dublin, Oslo, Madrid"),
            "works in the {} office",
            lookalike="previous_office",
        ),
    },
)
_EVENT = Table(
    "event",
    "evt_#####",
    'the {} | the "{}" meeting',
    {
        "title": Field(_TITLES, "is the {}"),
        "organizer_id": Link(
            "colleague", "is organized by colleague {}", lookalike="note_taker_id"
        ),
        "date": Field(
            _DAYS_AHEAD, "is on {} | has the date {}", dates=True, lookalike="original_date"
        ),
        "start_time": Field(_HOURS, "starts at {}", lookalike="original_start_time"),
        "attendee_count": Field(range(3, 25), "has {} attendees", lookalike="attendees_last_time"),
    },
)
_ROOM = Table(
    "room",
    "RM-###?",
    "the room on floor {}",
    {
        "floor": Field(range(1, 10), "is on floor {}"),
        "date": Field(_DAYS_AHEAD, "is free on {}", dates=True),
        "seats": Field(range(24, 60), "has {} seats"),
        "equipment": Field(split("projector, whiteboard, video link"), "has a {}"),
        "hourly_rate": Field(range(15, 90), "costs ${} an hour"),
    },
)

CALENDAR = World(
    "calendar",
    "You manage the calendar of a busy office. | You are a scheduling assistant at a company.",
    tables=[_COLLEAGUE, _EVENT],
    tasks=[
        Task(
            "event",
            "cancel {it} | call off {it}",
            policy=[
                Condition(
                    "date",
                    ">=",
                    "an event can be cancelled only with at least {} days' notice",
                    range(3, 13),
                ),
                Condition(
                    "organizer.position",
                    "!=",
                    "events organized by a {} cannot be cancelled",
                    ("director", "manager"),
                ),
            ],
            wishes=[Condition("attendee_count", "<=", "it has at most {} attendees", range(8, 21))],
            change=Change(
                "cancel_event",
                "Cancel an event for all its attendees.",
                sets={"status": "cancelled"},
                does="cancel {it}",
                done="{it} has been cancelled",
            ),
        ),
        Task(
            "event",
            "decline {it} | turn down the invitation to {it}",
            policy=[
                Condition(
                    "attendee_count",
                    ">=",
                    "an invitation may be declined only if the event has at least {} attendees",
                    range(5, 13),
                )
            ],
            wishes=[Condition("start_time", ">=", "it starts at {} or later", times(10, 15))],
            change=Change(
                "decline_event",
                "Decline the user's invitation. The event goes ahead.",
                sets={"response": "declined"},
                does="decline {it} for you",
                done="your invitation to {it} has been declined",
            ),
        ),
        Task(
            "event",
            "reschedule {it} | move {it}",
            policy=[
                Condition(
                    "attendee_count",
                    "<=",
                    "events with more than {} attendees cannot be moved",
                    range(10, 23),
                )
            ],
            details={
                "date": Field(range(25, 50), "the new date is {} | it should be on {}", dates=True),
                "start_time": Field(_HOURS, "it should start at {} | make the start time {}"),
            },
            change=Change(
                "reschedule_event",
                "Move an event to a new date and start time.",
                arguments=["date", "start_time"],
                does="move {it} to {date} at {start_time}",
                done="{it} now starts at {start_time} on {date}",
            ),
        ),
        Task(
            "event",
            "book a room for {it} | reserve a room for {it}",
            policy=[
                Condition("date", "<=", "rooms can be booked at most {} days ahead", range(10, 23))
            ],
            choice=Choice(
                _ROOM,
                filters=["date"],
                wishes=[
                    Condition("option.equipment", "==", "the room has a {}"),
                    Condition("option.seats", ">=", "it has at least {} seats", range(30, 48, 2)),
                ],
                best={"hourly_rate": "cheapest", "-seats": "largest"},
            ),
            change=Change(
                "book_room",
                "Book a room for an event.",
                arguments=["option.room_id"],
                does="book room {room_id} for {it}",
                done="room {room_id} is booked for {it}",
            ),
        ),
    ],
)
