"""The benchmark's loops, and its lines that need some care to be quick, in icepool.

A loop is a map over states. `repeat="inf"` has icepool solve it as an absorbing chain.
"""

import functools

import icepool
from icepool import Die, d, multiset_function
from questions import attack


def ended(step, start, repeat="inf"):
    return Die([start]).map(step, repeat=repeat)


def mean_rounds(step, start):
    return Die([start]).mean_time_to_absorb(step)


def death_saves():
    def step(good, bad, last):
        if good >= 3 or bad >= 3:
            return good, bad, last
        return d(20).map(lambda r: (good + (3 if r == 20 else r >= 10), bad + (2 if r == 1 else r < 10), r == 20))

    return ended(step, (0, 0, False))


def challenge(target):
    passes = d(20) + 5 >= target

    def step(wins, fails):
        if wins == 6 or fails == 3:
            return wins, fails
        return passes.map(lambda ok: (wins + ok, fails + 1 - ok))

    return ended(step, (0, 0)).map(lambda wins, _: wins == 6)


def in_turn(start, turns, rounds):
    """The states after each round. For a fight this is far quicker than an absorbing chain."""
    states = Die([start])
    for _ in range(rounds):
        for turn in turns:
            states = states.map(turn, star=True)
        yield states


def duel(hero, foe, hero_deals, foe_deals, rounds):
    """An end is kept as (1, 0) or (0, 1), so that the states stay few."""

    @functools.cache
    def strike(hero, foe):
        if hero == 0 or foe == 0:
            return hero, foe
        return hero_deals.map(lambda dealt: (hero, foe - dealt) if dealt < foe else (1, 0))

    @functools.cache
    def answer(hero, foe):
        if hero == 0 or foe == 0:
            return hero, foe
        return foe_deals.map(lambda dealt: (hero - dealt, foe) if dealt < hero else (0, 1))

    return list(in_turn((hero, foe), [strike, answer], rounds))


def orc():
    """Here and below, the rounds leave a tail under 1e-10."""
    return duel(20, 15, attack(d(20), 5, 13, d(8), 3), attack(d(20), 5, 16, d(12), 3), 22)


def orc_rounds():
    return 1 + sum(states.map(lambda hero, foe: hero > 0 and foe > 0).mean() for states in orc())


def ogre():
    rounds = duel(30, 59, 2 @ attack(d(20), 7, 11, d(8), 4), attack(d(20), 6, 18, 2 @ d(8), 4), 14)
    return rounds[-1].map(lambda _, foe: foe == 0)


def bugbear():
    bo_deals = attack(d(20), 5, 16, d(8), 3)
    both_deal = bo_deals + attack(d(20), 5, 16, d(6), 3)
    at_ana, at_bo = (attack(d(20), 4, ac, 2 @ d(8), 2) for ac in (13, 16))

    @functools.cache
    def strike(ana, bo, foe):
        if foe == 0 or bo == 0:
            return ana, bo, foe
        deals = both_deal if ana > 0 else bo_deals
        return deals.map(lambda dealt: (ana, bo, foe - dealt) if dealt < foe else (min(ana, 1), 1, 0))

    @functools.cache
    def answer(ana, bo, foe):
        if foe == 0 or bo == 0:
            return ana, bo, foe
        if ana > 0:
            return at_ana.map(lambda dealt: (max(ana - dealt, 0), bo, foe))
        return at_bo.map(lambda dealt: (0, bo - dealt, foe) if dealt < bo else (0, 0, 1))

    *_, last = in_turn((9, 12, 27), [strike, answer], 28)
    return last.map(lambda ana, bo, _: (ana == 0) + (bo == 0))


def risus():
    def step(me, you):
        if me == 0 or you == 0:
            return me, you
        return (me @ d(6) - you @ d(6)).map(lambda x: (me - (x < 0), you - (x > 0)))

    return ended(step, (4, 3)).map(lambda _, you: you == 0)


def war():
    def wins(a, b):
        return d(6).pool(a).highest(min(a, b)).sort_pair(">", d(6).pool(b).highest(min(a, b))).size()

    battles = {(a, b): wins(a, b) for a in (1, 2, 3) for b in (1, 2)}

    def step(a, b):
        if a == 0 or b == 0:
            return a, b
        return battles[min(3, a), min(2, b)].map(lambda won: (a - min(2, a, b) + won, b - won))

    return ended(step, (10, 10)).map(lambda _, b: b == 0)


def no_doubles():
    return icepool.map(lambda a, b: icepool.Reroll if a == b else a + b, d(6), d(6))


def given_ten_high():
    @multiset_function
    def counts(pool):
        return pool.keep_outcomes([2]).size(), pool.keep_outcomes([0]).size()

    bands = Die({0: 9, 1: 5, 2: 6}).pool(17)
    return counts(bands).map(lambda high, low: low <= 4 if high >= 10 else icepool.Reroll)


def good_scores():
    @multiset_function
    def both(pool):
        return pool.sum(), pool.highest(1).sum()

    scores = both(d(6).highest(4, 3).pool(6))
    return scores.map(lambda total, best: total if total >= 70 and best >= 15 else icepool.Reroll)


def death_roll():
    def step(n, odd):
        return (n, odd) if n == 1 else d(n).map(lambda rolled: (rolled, 1 - odd))

    return ended(step, (100, 0)).map(lambda _, odd: odd)


def open_ended():
    """Twenty rounds leave a tail under 1e-13."""

    def step(total, sign):
        if sign == 0:
            return total, 0
        return d(10).map(lambda r: (total + sign * r, -sign if r == 1 else sign if r == 10 else 0))

    return ended(step, (0, 1), 20).map(lambda total, _: total)


def troll():
    dealt = 4 @ attack(d(20), 7, 15, d(8), 4)
    step = lambda hp: 0 if hp == 0 else dealt.map(lambda x: min(84, hp - x + 10) if x < hp else 0)
    return ended(step, 84, 6) == 0


def vex():
    attacks = [attack(d20, 7, 16, d(6), 4) for d20 in (d(20), d(20).highest(2))]
    step = lambda total, vexed: attacks[vexed].map(lambda x: (total + x, int(x > 0)))
    return ended(step, (0, 0), 4).map(lambda total, _: total)


def kills():
    dealt = ((d(6) >= 3) & (d(6) >= 4) & (d(6) < 5)).if_else(d(3), 0)
    step = lambda hp, slain: dealt.map(lambda x: (hp - x, slain) if x < hp else (3, slain + 1))
    return ended(step, (3, 0), 12).map(lambda _, slain: slain)


def lands():
    step = lambda cards, held: (d(cards) <= 24 - held).map(lambda hit: (cards - 1, held + hit))
    return ended(step, (60, 0), 7).map(lambda _, held: held)


def pig():
    def step(pot, is_bust):
        if is_bust or pot >= 20:
            return pot, is_bust
        return d(6).map(lambda r: (0, True) if r == 1 else (pot + r, False))

    return ended(step, (0, False)).map(lambda pot, _: pot)


def yahtzee():
    @multiset_function
    def both(pool):
        return pool.keep_outcomes([1]).size(), pool.largest_count()

    def step(held):
        if held == 5:
            return 5
        return both(d(6).pool(5 - held)).map(lambda more, same: max(held + more, same))

    return ended(step, 0, 3) == 5


def dwindling():
    def step(hits, dice):
        if hits >= 10 or dice == 0:
            return hits, dice
        return (dice @ (d(6) >= 5)).map(lambda more: (hits + more, dice - 1))

    return ended(step, (0, 8)).map(lambda hits, _: hits >= 10)


def best_and_count(pool, kept, face):
    @multiset_function
    def both(dice):
        return dice.highest(kept).sum(), dice.keep_outcomes([face]).size()

    return both(pool).map(lambda best, count: best + count)


def exploding_best_and_ones():
    """Every explosion is a 6 beside eight d5s. Sixteen a die leave a tail under 1e-12."""
    sixes = 8 @ Die({0: 5, 1: 1}).explode([1], depth=16)
    best = [best_and_count(d(5).pool(8), 3 - held, 1) + 6 * held for held in range(4)]
    return sixes.map(lambda count: best[min(count, 3)])


SAVES = "repeat(r=d20, good+=if(r=20, 3, r>=10), bad+=if(r=1, 2, r<10)) until good>=3 or bad>=3"
ORC = "hero=20, orc=15, repeat(orc-=attack(d20+5 vs 13, d8+3) then hero-=attack(d20+5 vs 16, d12+3)) until orc<=0 or hero<=0"

LOOPS = {
    f"{SAVES}, good>=3": lambda: death_saves().map(lambda good, *_: good >= 3, star=True),
    f"{SAVES}, if(r=20, 2, good>=3)": lambda: death_saves().map(lambda good, _, woke: 2 if woke else int(good >= 3)),
    f"(4#({SAVES}, bad>=3))": lambda: 4 @ death_saves().map(lambda _, bad, woke: bad >= 3),
    "t=8..16, repeat(ok=(d20+5>=t), wins+=ok, fails+=1-ok) until wins=6 or fails=3, wins=6": lambda: [challenge(t) for t in range(8, 17)],
    f"{ORC}, hero>0": lambda: orc()[-1].map(lambda _, foe: foe == 0),
    ORC: orc_rounds,
    "hero=30, ogre=59, repeat(ogre-=(2#attack(d20+7 vs 11, d8+4)) then hero-=attack(d20+6 vs 18, 2d8+4)) until ogre<=0 or hero<=0, hero>0": ogre,
    "ana=9, bo=12, foe=27, repeat(foe-=if(ana>0, attack(d20+5 vs 16, d6+3))+attack(d20+5 vs 16, d8+3) then x=attack(d20+4 vs if(ana>0, 13, 16), 2d8+2), bo-=if(ana<=0, x), ana-=if(ana>0, x)) until foe<=0 or bo<=0, (ana<=0)+(bo<=0)": bugbear,
    "me=4, you=3, repeat(x=(me)d6-(you)d6, me-=(x<0), you-=(x>0)) until me=0 or you=0, you=0": risus,
    "a=10, b=10, repeat(x=(min(3,a))d6, y=(min(2,b))d6, n=min(2,a,b), w=(high(x)>high(y))+(n=2 and high(x,2)>high(y,2)), a-=n-w, b-=w) until a=0 or b=0, b=0": war,
    "repeat(p=2d6) until same(p)=1, p": no_doubles,
    "repeat(p=17d20) until count(p>=15)>=10, count(p<10)<=4": given_ten_high,
    "repeat(p=(6#4d6kh3)) until p>=70 and high(p)>=15, p": good_scores,
    "n=100, repeat(n=d(n)) until n=1, rounds%2=1": death_roll,
    "sign=1, repeat(r=d10, total+=sign*r, sign=if(r=1, -sign, sign)) until r>1 and r<10, total": open_ended,
    "size=12, repeat(size-=if(d(size)<=2, 2)) until size<4": lambda: mean_rounds(lambda size: size if size < 4 else size - 2 * (d(size) <= 2), 12),
    "hp=84, repeat(hp-=(4#attack(d20+7 vs 15, d8+4)) then hp=min(84,hp+10)) until hp<=0 or rounds=6, hp<=0": troll,
    "vex=0, repeat(x=if(vex, attack(d20+7 adv vs 16, d6+4), attack(d20+7 vs 16, d6+4)), total+=x, vex=(x>0)) until rounds=4, total": vex,
    "hp=3, repeat(hp-=if(d6>=3 and d6>=4 and d6<5, d3), kills+=(hp<=0), hp=if(hp<=0, 3, hp)) until rounds=12, kills": kills,
    "cards=60, repeat(lands+=(d(cards)<=24-lands), cards-=1) until rounds=7, lands": lands,
    "n=5, repeat(n+=d(-1,1)) until n=0 or n=20, n=20": lambda: ended(lambda n: n if n in (0, 20) else n + Die([-1, 1]), 5) == 20,
    "pot=0, repeat(r=d6, pot=if(r=1, 0, pot+r)) until r=1 or pot>=20, pot": pig,
    "n=0, repeat(p=(5-n)d6, n=max(n+count(p=1), same(p))) until n=5 or rounds=3, n=5": yahtzee,
    "n=8, repeat(hits+=count((n)d6>=5), n-=1) until hits>=10 or n=0, hits>=10": dwindling,
    "p=10d10, (p)kh5+count(p=10)": lambda: best_and_count(d(10).pool(10), 5, 10),
    "p=8d6!, (p)kh3+count(p=1)": exploding_best_and_ones,
    "a=d20, b=d20, c=d20, e=d20, g=d20, (a>=10)+(b>=10)+(c>=10)+(e>=10)+(g>=10)": lambda: sum(d(20) >= 10 for _ in range(5)),
    "a=4d6kh3, b=4d6kh3, c=4d6kh3, e=4d6kh3, f=4d6kh3, g=4d6kh3, a+b+c+e+f+g >= 72": lambda: sum(d(6).highest(4, 3) for _ in range(6)) >= 72,
}
