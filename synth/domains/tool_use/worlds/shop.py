"""Orders and refunds."""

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
from synth.domains.tool_use.worlds.words import PEOPLE, split

_ITEMS = split("""desk lamp, electric kettle, hiking backpack, yoga mat, office chair, air purifier,
    coffee grinder, rain jacket, camping stove, wool blanket, wall clock, garden hose, bike helmet,
    sewing kit, bookshelf, tea set, suitcase, skateboard, toaster, floor fan""")
_ADDRESSES = [
    f"{number} {street}"
    for number in (14, 27, 58, 203, 416, 771)
    for street in split("Alder Street, Birch Avenue, Canal Road, Mill Lane, Harbor Drive")
]
_STATUS = Field(split("pending, packed, shipped, delivered"), "is {} | is marked as {}")

_CUSTOMER = Table(
    "customer",
    "C#####",
    "the account of {}",
    {
        "name": Field(PEOPLE, "is in the name of {}"),
        "tier": Field(
            split("basic, plus, premium"), "is on the {} tier", lookalike="previous_tier"
        ),
        "returns_this_year": Field(
            range(2, 9), "has made {} returns this year", lookalike="returns_last_year"
        ),
    },
)
_SELLER = Table(
    "seller",
    "S-####",
    "the seller {}",
    {
        "name": Field(
            split("Northwind, Oakline, Brightway, Tern Goods, Maple Co, Kestrel"), "is {}"
        ),
        "seller_type": Field(
            split("marketplace, outlet, partner"),
            "is of the {} type",
            lookalike="previous_seller_type",
        ),
        "handling_fee": Field(
            range(3, 20), "charges a handling fee of ${}", lookalike="previous_handling_fee"
        ),
    },
)
_ORDER = Table(
    "order",
    "W#######",
    "the order for the {} | the {} order",
    {
        "item": Field(_ITEMS, "is for the {}"),
        "customer_id": Link("customer", "belongs to customer {}"),
        "seller_id": Link(
            "seller", "was sold by seller {} | came from seller {}", lookalike="backup_seller_id"
        ),
        "status": _STATUS,
        "order_date": Field(
            range(-50, -3), "was placed on {}", dates=True, lookalike="price_check_date"
        ),
        "price": Field(range(40, 400), "cost ${} | came to ${}", lookalike="competitor_price"),
        "address": Field(_ADDRESSES, "has the address {}", lookalike="billing_address"),
    },
)
_REPLACEMENT = Table(
    "replacement",
    "R######",
    "the {} replacement",
    {
        "item": Field(_ITEMS, "is for the {}"),
        "color": Field(split("black, white, green, blue"), "is {}"),
        "price": Field(range(40, 400), "costs ${}"),
        "delivery_days": Field(range(2, 12), "arrives in {} days"),
    },
)

SHOP = World(
    "shop",
    "You are the support agent of an online shop. | You help the customers of an online store"
    " with their orders.",
    tables=[_CUSTOMER, _SELLER, _ORDER],
    account="customer",
    tasks=[
        Task(
            "order",
            "cancel {it} | call off {it}",
            policy=[
                Condition(
                    "status",
                    "==",
                    "an order can be cancelled only while it is {}",
                    ("pending", "packed"),
                )
            ],
            wishes=[Condition("price", ">=", "the order cost at least ${}", range(50, 300, 10))],
            details={
                "reason": Field(
                    split("no longer needed, ordered by mistake, found it cheaper, too slow"),
                    'my reason is "{}" | you can put the reason down as "{}"',
                )
            },
            change=Change(
                "cancel_order",
                "Cancel an order and refund it in full.",
                arguments=["reason"],
                sets={"status": "cancelled"},
                does='cancel {it} with the reason "{reason}"',
                done='{it} has been cancelled with the reason "{reason}"',
            ),
        ),
        Task(
            "order",
            "put {it} on hold | pause {it}",
            policy=[
                Condition(
                    "status", "==", "only a {} order can be put on hold", ("pending", "packed")
                ),
                Condition(
                    "customer.tier",
                    "!=",
                    "customers on the {} tier cannot put orders on hold",
                    ("basic", "plus"),
                ),
            ],
            change=Change(
                "hold_order",
                "Stop an order from shipping until further notice.",
                sets={"status": "on hold"},
                does="put {it} on hold",
                done="{it} has been put on hold",
            ),
        ),
        Task(
            "order",
            "return {it} | send back {it}",
            policy=[
                Condition(
                    "status", "==", "an order must be {} before it can be returned", ("delivered",)
                ),
                Condition(
                    "order_date",
                    "<=",
                    "returns are accepted up to {} days after the order date"
                    " | an order can be returned within {} days of being placed",
                    (10, 14, 15, 20, 21, 25, 28, 30, 35, 40, 45),
                ),
            ],
            settings={"fee": Field(range(4, 26), "the restocking fee is ${}")},
            amount=Amount(
                "refund",
                "price - fee",
                "the refund for a return is the price less the restocking fee",
            ),
            change=Change(
                "return_order",
                "Start a return, and refund an amount in dollars.",
                arguments=["refund"],
                sets={"status": "being returned"},
                does="start the return of {it} with a refund of ${refund}",
                done="the return of {it} has been started, and ${refund} will be refunded",
            ),
        ),
        Task(
            "order",
            "change the address on {it} | have {it} sent somewhere else",
            policy=[
                Condition(
                    "status",
                    "==",
                    "the address can be changed only while the order is {}",
                    ("pending", "packed"),
                ),
                Condition(
                    "seller.seller_type", "!=", "orders from {} sellers cannot be redirected"
                ),
            ],
            details={"address": Field(_ADDRESSES, "it should go to {} | the new address is {}")},
            change=Change(
                "update_order_address",
                "Change where an order is delivered.",
                arguments=["address"],
                does="change the address of {it} to {address}",
                done="{it} will now go to {address}",
            ),
        ),
        Task(
            "order",
            "exchange {it} | get a replacement for {it}",
            policy=[
                Condition("status", "==", "only a {} order can be exchanged", ("delivered",)),
                Condition(
                    "price",
                    "<=",
                    "exchanges are limited to orders of at most ${}",
                    range(150, 380, 10),
                ),
            ],
            choice=Choice(
                _REPLACEMENT,
                filters=["item"],
                wishes=[
                    Condition("option.color", "!=", "the replacement is not {}"),
                    Condition(
                        "option.delivery_days", "<=", "it arrives within {} days", range(5, 11)
                    ),
                ],
                best={"price": "cheapest", "delivery_days": "soonest available"},
            ),
            change=Change(
                "exchange_order",
                "Exchange the item of an order for a replacement.",
                arguments=["option.replacement_id"],
                sets={"status": "being exchanged"},
                does="exchange {it} for replacement {replacement_id}",
                done="{it} will be exchanged for replacement {replacement_id}",
            ),
        ),
    ],
)
