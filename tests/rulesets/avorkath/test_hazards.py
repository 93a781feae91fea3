"""Falls and breath."""

import pytest


@pytest.mark.parametrize(
    ("height", "agility", "tiles", "wounds"),
    [(1, 3, 1, (0, 0)), (1, 3, 2, (1, 0)), (1, 3, 3, (0, 3)), (3, 1, 1, (0, 0)), (3, 1, 6, (5, 0)), (3, 1, 7, (0, 7))],
)
def test_a10_a11_a26_safe_light_and_great_falls(glade, height, agility, tiles, wounds):
    glade.set("Tian", height=height, agility=agility)
    glade.hazard(tiles)
    assert (glade.sheet.minor, glade.sheet.lethal, glade.sheet.prone) == (*wounds, any(wounds))
    glade.play("stand")
    assert not glade.sheet.prone


@pytest.mark.parametrize(("tiles", "minor"), [(3, 0), (4, 1)])
def test_a10_a_setting_makes_the_greater_score_safe(glade, tiles, minor):
    glade.setting("safe fall", "greater")
    glade.set("Tian", height=2)
    glade.hazard(tiles)
    assert glade.sheet.minor == minor


@pytest.mark.parametrize(("die", "lethal"), [(3, 5), (4, 2)])
def test_a11_a_tumble_that_reaches_the_tiles_fallen_halves_the_wounds(glade, die, lethal):
    glade.set("Tian", skill=1)
    glade.hazard(5, dice=[die])
    assert glade.sheet.lethal == lethal


@pytest.mark.parametrize(("size", "rounds"), [("Tiny", 5), ("Small", 4), ("Medium", 3), ("Huge", 3)])
def test_a12_breath_lasts_constitution_and_size_then_wounds_each_round(glade, size, rounds):
    glade.start(size=size)
    glade.hazard(breath="hold")
    glade.skip(2 * rounds)
    assert glade.sheet.minor == 0
    glade.skip(4)
    assert glade.sheet.minor == 2
    glade.hazard(breath="surface")
    glade.skip(2)
    assert glade.sheet.minor == 2


def test_a12_rounds_are_counted_at_once_outside_an_encounter(glade):
    glade.hazard(rounds=2)
    glade.hazard(rounds=4)
    assert glade.sheet.minor == 3
