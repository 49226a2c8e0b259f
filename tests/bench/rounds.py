"""Measuring rivals in turn, so that a slow spell of the machine falls on all of them."""

from statistics import median


def interleaved(rounds, rivals):
    """The median of each figure of each rival. A rival is a function that gives its figures."""
    order, seen = list(rivals), {name: [] for name in rivals}
    for _ in range(rounds):
        for name in order:
            seen[name].append(rivals[name]())
        order.append(order.pop(0))
    return {
        name: {figure: median(run[figure] for run in runs) for figure in runs[0]}
        for name, runs in seen.items()
    }
