"""The body of a figure that is of some kind of creature."""

from fractions import Fraction

from .board import Body
from .catalog import Catalog, Creature


def body_of(catalog: Catalog, creature: Creature) -> Body:
    size = Fraction("".join(str(creature.size).split()))
    usual_grips = 1 if creature.grips_with == "jaws" else 2
    return Body(
        size.as_integer_ratio(),
        catalog.shape_for(int(size)),
        creature.ma,
        creature.flying_ma,
        creature.stops,
        creature.attack,
        creature.damage,
        creature.grips_with,
        usual_grips if creature.grips is None else creature.grips,
        creature.reach,
        creature.legs,
        creature.short,
    )
