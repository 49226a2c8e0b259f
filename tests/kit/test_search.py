from fraylog_server.kit.search import Budget, Way, best_first


def along_a_line(way, reached):
    return [Way(way.place + step, way.cost + 1, (way.cost + 1,), None) for step in (1, -1)]


def test_a_search_with_no_end_visits_each_place_once_until_its_budget_is_spent():
    budget = Budget(5)
    ways = best_first(Way(0, 0, (0,), None), along_a_line, budget)
    assert [way.place for way in ways] == [0, 1, -1, 2, -2]
    assert budget.spent
