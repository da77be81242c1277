"""The rules once more, as a person would keep score, so that the kiosk is not its own judge."""


def reference_ledger(match):
    """Each seat's chips, and the pot. It checks on the way who rolled, and how many dice."""
    setup, seats = match.setup, len(match.setup.players)
    on, game = setup.options.get, setup.game
    each = on("bottles") * on("swigs") if game == "drinks" else on("chips")
    chips, out, turn = [each] * seats, set(), setup.starter
    pot = setup.carried + (2 * seats if game == "commitment" else 0)
    others = ["wild" if game == "wild" else "dot", "dot", "dot"]
    meaning = dict(
        zip([*setup.pips, *sorted(set("123456") - set(setup.pips))], [*"LCR", *others], strict=True)
    )

    order, direction = list(range(seats)), setup.direction

    def round_the_table(way):
        return (order[(order.index(turn) + way * step) % seats] for step in range(1, seats + 1))

    def neighbour(way):
        return next(seat for seat in round_the_table(way) if seat not in out)

    def next_holder():
        return next((seat for seat in round_the_table(direction) if chips[seat]), turn)

    def give(giver, taker=None):
        if chips[giver]:
            chips[giver] -= 1
            if taker is not None:
                chips[taker] += 1

    for played in match.steps:
        if change := getattr(played, "change", None):
            order, direction = change.order or order, change.direction or direction
            if change.chips is not None:
                chips, pot = list(change.chips), change.pot
                out = {s for s in (range(seats) if game == "drinks" else out) if not chips[s]}
            if change.leaver is not None:
                pot, chips[change.leaver] = pot + chips[change.leaver], 0
                out.add(change.leaver)
            turn = (
                played.after.turn if played.before.over else turn if chips[turn] else next_holder()
            )
            turn = turn if change.turn is None else change.turn
            continue
        faces = [meaning.get(face, face) for face in played.faces]
        most = {"commitment": 1 if on("one_die") else 2}.get(game, 3)
        assert (played.seat, len(faces)) == (
            turn,
            3 if game == "drinks" else min(most, chips[turn]),
        )
        if game == "drinks":
            pot *= faces != ["dot"] * 3
            for face in sorted(set(faces) - {"dot"}, key="LRC".index):
                for _ in range(faces.count(face)):
                    if sum(map(bool, chips)) > 1:
                        seat = {"L": neighbour(1), "R": neighbour(-1), "C": turn}[face]
                        pot += face == "C" and chips[seat] > 0
                        give(seat)
                        out |= set() if chips[seat] else {seat}
        else:
            if game == "commitment":
                bet = sum(played.roll.picked("commit"))
                won = min(pot + bet, 2 * min(bet, faces.count("C")))
            else:
                bet, won = faces.count("C"), pot * (faces == ["wild"] * 3 and not on("wilds_win"))
            chips[turn], pot = chips[turn] - bet + won, pot + bet - won
            for way in [1] * faces.count("L") + [-1] * faces.count("R"):
                give(turn, neighbour(way))
            for victim in played.roll.picked("take"):
                give(victim, turn)
            out |= {turn} if on("elimination") and not chips[turn] else set()
        turn = next_holder()
    return tuple(chips), pot
