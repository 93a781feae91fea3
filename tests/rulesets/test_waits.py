import pytest

from benchmarks import waits


@pytest.mark.parametrize("game", waits.TURNS)
def test_with_orders_and_side_turns_a_round_is_a_post_each_and_two_waits(game):
    posts, stops = waits.per_round(game, ordered=True, sides=True, fights=10)
    assert posts <= 4 and stops <= 2
