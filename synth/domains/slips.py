"""Calculation slips on whole numbers. Each function lists the wrong results that are possible."""

_LOOK_ALIKE = ({*"17"}, {*"38"}, {*"58"}, {*"49"}, {*"69"}, {*"06"}, {*"08"})


def carry_slips(left: int, operator: str, right: int) -> list[int]:
    """Results of `left operator right` ("+", "-" or "*") with one carry or borrow mishandled.

    It may be dropped or counted twice, so that wrong results lie on both sides of the right one.
    """
    if operator == "*" and left < right:
        left, right = right, left
    if (
        min(left, right) < 1
        or (operator == "*" and right > 9)
        or (operator == "-" and left < right)
    ):
        return []
    result = {"+": left + right, "-": left - right, "*": left * right}[operator]
    slips = []
    place = 10
    while place <= max(left, right):
        low_left, low_right = left % place, right % place
        carry = {
            "+": (low_left + low_right) // place,
            "-": low_left < low_right,
            "*": low_left * right // place,
        }[operator]
        # Nobody loses count in 48 + 2.
        if carry and (operator == "*" or min(left, right) > 4):
            slips += [result - carry * place, result + carry * place]
        place *= 10
    return [slip for slip in slips if slip > 0]


def swapped_digits(value: int) -> list[int]:
    """The value with two neighbouring digits in each other's place."""
    digits = str(value)
    swaps = (
        digits[:i] + digits[i + 1] + digits[i] + digits[i + 2 :] for i in range(len(digits) - 1)
    )
    return [int(swap) for swap in swaps if value > 0 and swap[0] != "0" and swap != digits]


def neighbouring_products(left: int, right: int) -> list[int]:
    """The entries next to `left * right` in a times table from 2 to 12. Nobody slips on tens."""
    products = {
        (factor + shift) * other
        for factor, other in ((left, right), (right, left))
        for shift in (-1, 1)
        if 2 <= factor <= 12 and factor + shift > 1 and other > 1 and 10 not in (left, right)
    }
    return sorted(products)


def miscopies(value: int) -> list[int]:
    """The value with one digit misread as a near one, or as one that looks like it."""
    digits = str(value)
    copies = {
        digits[:i] + other + digits[i + 1 :]
        for i, digit in enumerate(digits)
        for other in "0123456789"
        if 0 < abs(int(other) - int(digit)) <= 2 or {other, digit} in _LOOK_ALIKE
    }
    return sorted(int(copy) for copy in copies if copy[0] != "0" and copy != "1")
