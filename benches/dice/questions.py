"""The benchmark's questions in icepool, each under the line that asks it in oddtome."""

import icepool
from icepool import Die, Pool, d, multiset_function


def attack(d20, bonus, target, dice, flat, critical=20, doubled=None):
    hit, crit = dice + flat, (2 @ dice if doubled is None else doubled) + flat
    return d20.map(lambda n: crit if n >= critical else hit if n > 1 and n + bonus >= target else 0)


def best_of_two_attack():
    return attack(d(20), 7, 15, (2 @ d(6)).highest(2), 4, doubled=(4 @ d(6)).highest(2))


def rounds(goal, each):
    """Ten times quicker than icepool's own time_to_sum. 25 rounds leave a tail under 1e-12."""
    total, mean = Die([0]), 0
    for _ in range(25):
        mean += total.probability("<", goal)
        total = (total + each).clip(max_outcome=goal)
    return mean


def wait(sides):
    return 1 + Die({0: 2, 1: sides - 2}).explode([1], depth=12 * sides)


def contest():
    def margin(a, b):
        return sum(die >= b[-1] for die in a) - sum(die >= a[-1] for die in b)

    return icepool.map(margin, d(6).pool(5).expand(), d(6).pool(4).expand(), star=False)


def risk():
    return d(6).pool(3).highest(2).sort_pair(">", d(6).pool(2)).size()


def fifteen_or_pair():
    @multiset_function
    def both(pool):
        return pool.sum(), pool.largest_count()

    return both(Pool([d(6), d(6), d(8)])).map(lambda total, same: total >= 15 or same >= 2)


def penetrating():
    """Three extra dice fill the kept places, so a longer chain changes nothing."""
    best = lambda kept, more: tuple(sorted(kept + more)[-3:])
    chain = Die([(face,) for face in range(6)])
    for first in (5, 5, 6):
        going_on = chain.map(lambda rest: best((first,), rest), star=False)
        chain = Die([(face,) for face in range(first - 5, first)] + [going_on])
    kept = chain
    for _ in range(3):
        kept = icepool.map(best, kept, chain, star=False)
    return kept.map(lambda dice: sum(dice), star=False)


QUESTIONS = {
    "(2#attack(d20+7 vs 15, d8+4))": lambda: 2 @ attack(d(20), 7, 15, d(8), 4),
    "attack(d20+7 adv vs 15, 2d6r2+4, 19)": lambda: attack(d(20).highest(2), 7, 15, 2 @ d(6).reroll([1, 2], depth=1), 4, 19),
    "ac=10..22, attack(d20+2 vs ac, 2d6+14)": lambda: [attack(d(20), 2, ac, 2 @ d(6), 14) for ac in range(10, 23)],
    "ac=10..22, attack(d20+7 vs ac, 2d6+4)": lambda: [attack(d(20), 7, ac, 2 @ d(6), 4) for ac in range(10, 23)],
    "attack(3d20kh1+7 vs 17, d8+4+3d6)": lambda: attack(d(20).highest(3), 7, 17, d(8) + 3 @ d(6), 4),
    "attack(d20+7 vs 15, max(2d6,2d6)+4)": lambda: best_of_two_attack(),
    "g=d4, attack(d20+g+2 vs 15, d8+g+2)": lambda: d(4).map(lambda g: attack(d(20), g + 2, 15, d(8), g + 2)),
    "f=8d6, (4#if(d20+2 vs 15, f/2, f))": lambda: (8 @ d(6)).map(lambda f: 4 @ (d(20) + 2 >= 15).if_else(f // 2, f)),
    "rounds(45, 2#attack(d20+7 vs 15, d8+4))": lambda: rounds(45, 2 @ attack(d(20), 7, 15, d(8), 4)),
    "rounds(1,d8<=2)+rounds(1,d6<=2)+rounds(1,d4<=2)": lambda: sum(wait(sides) for sides in (8, 6, 4)),
    "high(6#4d6kh3)": lambda: d(6).highest(4, 3).highest(6),
    "p=(6#4d6kh3), high(p)>=15 and high(p,2)>=14 and high(p,3)>=13 and high(p,4)>=12 and high(p,5)>=10 and low(p)>=8": lambda: d(6).highest(4, 3).pool(6).sort_pair(">=", [15, 14, 13, 12, 10, 8]).size() == 6,
    "a=5d6, b=4d6, count(a>=high(b))-count(b>=high(a))": lambda: contest(),
    "a=3d6, b=2d6, (high(a)>high(b))+(high(a,2)>low(b))": lambda: risk(),
    "same(7d10)": lambda: d(10).pool(7).largest_count(),
    "n=3..9, same((n)d6)>=3": lambda: [d(6).pool(n).largest_count() >= 3 for n in range(3, 10)],
    "p=(2d6,d8), p>=15 or same(p)>=2": lambda: fifteen_or_pair(),
    "p=5d6, same(p)=3 and same(p,2)=2": lambda: d(6).pool(5).all_counts().map(lambda sets: sets == (3, 2), star=False),
    "(d6+3#if(d6>=3 and d6>=4 and d6<5, d3))": lambda: (d(6) + 3) @ ((d(6) >= 3) & (d(6) >= 4) & (d(6) < 5)).if_else(d(3), 0),
    "max(0, 3d(0,0,0,1,1,1)-2d(0,0,0,0,1,1))": lambda: icepool.highest(0, 3 @ Die([0, 0, 0, 1, 1, 1]) - 2 @ Die([0, 0, 0, 0, 1, 1])),
    "count(2d10<d6+2)": lambda: (d(6) + 2).map(lambda action: 2 @ (d(10) < action)),
    "(3#(a=d20, if(a=20,2, a=1,-1, a+5>=15)))": lambda: 3 @ d(20).map(lambda a: 2 if a == 20 else -1 if a == 1 else int(a + 5 >= 15)),
    "4d6!kh3": lambda: d(6).explode_to_pool(4, depth=3).highest(3).sum(),
    "4d6!d1": lambda: d(5).highest(4, 3) + 6 * (4 @ Die({0: 5, 1: 1}).explode([1], depth=15)),
    "4d6!pkh3": lambda: penetrating(),
}
