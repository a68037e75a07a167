"""Languages that split, displace each other and come into contact on a random continent."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..errors import SoundChangeError
from .settings import MAX_MAP_EVENTS, Settings

Cell = tuple[int, int]
_STEPS = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]


@dataclass(frozen=True)
class Lect:
    """A language from its birth until it splits, dies out, or the simulation ends."""

    parent: int  # -1 for the founder of a family
    family: int
    cell: Cell
    birth: float
    end: float


@dataclass(frozen=True)
class Channel:
    """Words flow from one lect to another. After a split it goes on as a new channel."""

    donor: int
    recipient: int
    rate: float
    start: float
    end: float


@dataclass(frozen=True)
class Geography:
    lects: tuple[Lect, ...]  # in order of birth
    channels: tuple[Channel, ...]
    living: tuple[int, ...]


def simulate_geography(settings: Settings, rng: np.random.Generator) -> Geography:
    """The book draws every event once a year; waiting times give the same process, faster."""
    world = _World(settings, rng)
    split_rate, contact_rate = rng.uniform((0.0004, 0.0001), (0.001, 0.0003))
    if settings.split_rate is not None:
        split_rate = settings.split_rate
    if settings.contact_rate is not None:
        contact_rate = settings.contact_rate
    events_per_year = (split_rate + 4 * contact_rate) * settings.land_cells
    if events_per_year * settings.years > MAX_MAP_EVENTS:
        raise SoundChangeError(
            f"This history could have over {MAX_MAP_EVENTS:,} splits and contacts, the limit. "
            "Ask for fewer years, a smaller grid, or lower rates."
        )
    conquests = sorted(settings.years * (1 - 0.3 * rng.random(settings.empires) ** 2 - 0.04))
    events = (world.split, world.meet, world.part)
    while world.now < settings.years:
        # A language meets each of eight cells at half the rate, as the other may meet it too.
        living = len(world.lect_at)
        rates = np.array(
            [
                split_rate * living,
                contact_rate * 4 * living,
                settings.closing_rate * len(world.open),
            ]
        )
        pause = conquests[0] if conquests else settings.years
        wait = rng.exponential(1 / rates.sum()) if rates.sum() else math.inf
        world.now = min(world.now + wait, pause)
        if world.now < pause:
            events[int(np.searchsorted(rates.cumsum(), rng.random() * rates.sum()))]()
        elif conquests:
            del conquests[0]
            world.conquer()
    channels = (*world.closed, *world.open.values())
    return Geography(tuple(world.lects), channels, tuple(sorted(world.lect_at.values())))


def _continent(settings: Settings, rng: np.random.Generator) -> list[Cell]:
    land = [(settings.grid // 2, settings.grid // 2)]
    while len(land) < settings.land_cells:
        # Growing mostly at the newest coast draws out peninsulas and land bridges.
        x, y = land[-1 - int(len(land) * rng.random() ** 3)]
        step_x, step_y = _STEPS[rng.integers(8)]
        cell = x + step_x, y + step_y
        if cell not in land and min(cell) >= 0 and max(cell) < settings.grid:
            land.append(cell)
    return land


class _World:
    def __init__(self, settings: Settings, rng: np.random.Generator) -> None:
        self.settings, self.rng, self.now = settings, rng, 0.0
        land = _continent(settings, rng)
        self.land = set(land)
        self.lects: list[Lect] = []
        self.lect_at: dict[Cell, int] = {}
        self.open: dict[tuple[int, int], Channel] = {}
        self.closed: list[Channel] = []
        families = settings.families or min(int(rng.integers(2, 11)), len(land))
        for family, place in enumerate(rng.permutation(len(land))[:families]):
            self._found(-1, family, land[place])

    def split(self) -> None:
        """One daughter stays and keeps the contacts; the other takes a cell, a free one if any."""
        cell = self._inhabited_cell()
        mother = self.lect_at[cell]
        around = [(cell[0] + x, cell[1] + y) for x, y in _STEPS]
        around = [each for each in around if each in self.land]
        targets = [each for each in around if each not in self.lect_at] or around
        target = targets[self.rng.integers(len(targets))]
        if target in self.lect_at:
            self._end(self.lect_at[target])
        inherited = self._end(mother)
        heir = self._found(mother, self.lects[mother].family, cell)
        self._found(mother, self.lects[mother].family, target)
        for channel in inherited:
            donor, recipient = (
                heir if each == mother else each for each in (channel.donor, channel.recipient)
            )
            self._open(donor, recipient, channel.rate)

    def meet(self) -> None:
        x, y = self._inhabited_cell()
        step_x, step_y = _STEPS[self.rng.integers(8)]
        if (x + step_x, y + step_y) in self.lect_at:
            self._open(self.lect_at[x, y], self.lect_at[x + step_x, y + step_y], self._strength())

    def part(self) -> None:
        self._close(list(self.open)[self.rng.integers(len(self.open))])

    def conquer(self) -> None:
        """One language starts lending to most of those that lie in one direction from it."""
        seat = self._inhabited_cell()
        reach = self.settings.grid * self.rng.uniform(0.15, 0.6)
        middle = np.array(seat) + self.rng.normal(0, reach / 2, 2)
        for cell, lect in self.lect_at.items():
            if cell != seat and math.dist(cell, middle) < reach and self.rng.random() < 0.8:
                rate = self.settings.replacement_rate * self.rng.lognormal(-0.5, 0.7)
                self._open(self.lect_at[seat], lect, rate)

    def _strength(self) -> float:
        return self.settings.transfer_rate * self.rng.random() ** (1 + self.settings.weak_contacts)

    def _inhabited_cell(self) -> Cell:
        return list(self.lect_at)[self.rng.integers(len(self.lect_at))]

    def _found(self, parent: int, family: int, cell: Cell) -> int:
        self.lect_at[cell] = len(self.lects)
        self.lects.append(Lect(parent, family, cell, self.now, self.settings.years))
        return self.lect_at[cell]

    def _end(self, lect: int) -> list[Channel]:
        self.lects[lect] = replace(self.lects[lect], end=self.now)
        return [self._close(pair) for pair in list(self.open) if lect in pair]

    def _open(self, donor: int, recipient: int, rate: float) -> None:
        channel = Channel(donor, recipient, rate, self.now, self.settings.years)
        self.open.setdefault((donor, recipient), channel)

    def _close(self, pair: tuple[int, int]) -> Channel:
        self.closed.append(replace(self.open.pop(pair), end=self.now))
        return self.closed[-1]
