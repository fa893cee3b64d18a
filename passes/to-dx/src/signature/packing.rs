//! Packs the values that pass between stages into registers of four components, exactly as DXC does, so that either
//! compiler's shaders link with the other's.
//!
//! Elements share a register only if they are interpolated alike and are equally wide. From left to right a register
//! holds arbitrary values, then system values, then generated ones, and those two never share one with an array.
//! Tessellation factors share registers only with arrays that lie within their own.

use super::Passing;
use hlsl_dx_dialect::{Interpolation, Place, SIGNATURE_REGISTERS};
use std::cmp::Reverse;

const DISTANCE_REGISTERS: u32 = 2;

/// What packing needs to know of an element.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub(super) passing: Passing,
    pub(super) rows: u32,
    pub(super) columns: u32,
    pub(super) interpolation: Interpolation,
    pub(super) bits: u32,
}

impl Item {
    /// Its place in the order from left to right.
    fn rank(self) -> u8 {
        match self.passing {
            Passing::Arbitrary => 0,
            Passing::Generated => 2,
            _ => 1,
        }
    }

    /// Whether the rows that can be indexed together with this item's may be no others than its own.
    fn fixes_indexing(self) -> bool {
        matches!(self.passing, Passing::System | Passing::Generated | Passing::Factor)
    }

    fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.rows).map(move |row| Cell { item: self, above: row > 0, below: row + 1 < self.rows })
    }
}

/// One row of an item, and whether the item has more on either side.
#[derive(Clone, Copy)]
struct Cell {
    item: Item,
    above: bool,
    below: bool,
}

impl Cell {
    fn may_share_with(self, other: Self) -> bool {
        let allows =
            |one: Self, other: Self| !one.item.fixes_indexing() || one.above >= other.above && one.below >= other.below;
        (self.item.interpolation, self.item.bits) == (other.item.interpolation, other.item.bits)
            && allows(self, other)
            && allows(other, self)
    }
}

/// What is in each component of some registers.
#[derive(Clone)]
struct Grid(Vec<[Option<Cell>; 4]>);

impl Grid {
    fn new(registers: u32) -> Self {
        Self(vec![[None; 4]; registers as usize])
    }

    fn fits(&self, item: Item, place: Place) -> bool {
        let Some(registers) = self.0.get(place.register as usize..(place.register + item.rows) as usize) else {
            return false;
        };
        let fits_beside = |own: Cell, column: u32, other: Cell| {
            let is_left = column < place.column && other.item.rank() <= item.rank();
            let is_right = column >= place.column + item.columns && other.item.rank() >= item.rank();
            (is_left || is_right) && own.may_share_with(other)
        };
        item.cells().zip(registers).all(|(own, register)| {
            (0..).zip(register).all(|(column, other)| other.is_none_or(|other| fits_beside(own, column, other)))
        })
    }

    /// Puts an item at the first place that fits, from the register `first` on.
    fn add_from(&mut self, first: u32, item: Item) -> Option<Place> {
        let leftmost = if item.passing == Passing::Factor && item.rows > 1 { 3 } else { 0 };
        let row = |register| (leftmost..=4 - item.columns).map(move |column| Place { register, column });
        let place = (first..self.0.len() as u32).flat_map(row).find(|&place| self.fits(item, place))?;
        self.put(item, place);
        Some(place)
    }

    fn add(&mut self, item: Item) -> Option<Place> {
        self.add_from(0, item)
    }

    fn put(&mut self, item: Item, place: Place) {
        for (register, cell) in self.0[place.register as usize..].iter_mut().zip(item.cells()) {
            register[place.column as usize..][..item.columns as usize].fill(Some(cell));
        }
    }
}

/// Each item has registers of its own, in order: how the input assembler feeds a vertex shader.
pub(super) fn one_by_one(items: &[Item]) -> Vec<Option<Place>> {
    let mut end = 0;
    let place = |item: &Item| {
        end += item.rows;
        (end <= SIGNATURE_REGISTERS).then_some(Place { register: end - item.rows, column: 0 })
    };
    items.iter().map(place).collect()
}

/// Each item goes to the first place that fits, so that a stage may leave out the last outputs of the one before.
pub(super) fn prefix_stable(items: &[Item]) -> Vec<Option<Place>> {
    let (mut grid, mut distances) = (Grid::new(SIGNATURE_REGISTERS), Distances::default());
    let place =
        |&item: &Item| if item.passing == Passing::Distance { distances.add(&mut grid, item) } else { grid.add(item) };
    items.iter().map(place).collect()
}

/// The clip and cull distances, packed among themselves, and the whole registers that have been set aside for them.
struct Distances {
    grid: Grid,
    registers: Vec<u32>,
}

impl Default for Distances {
    fn default() -> Self {
        Self { grid: Grid::new(DISTANCE_REGISTERS), registers: Vec::new() }
    }
}

impl Distances {
    fn add(&mut self, signature: &mut Grid, item: Item) -> Option<Place> {
        let place = self.grid.add(item)?;
        let missing = (place.register + item.rows).saturating_sub(self.registers.len() as u32);
        if missing > 0 {
            let first = signature.add(Item { rows: missing, columns: 4, ..item })?.register;
            self.registers.extend(first..first + missing);
        }
        let is_whole = item.rows == 1 || self.registers[0] + 1 == self.registers[1];
        is_whole.then(|| Place { register: self.registers[place.register as usize], ..place })
    }
}

/// `-pack-optimized`: the largest items go first, which needs both stages to declare the same signature.
pub(super) fn optimized(items: &[Item]) -> Vec<Option<Place>> {
    let round = |item: Item| match item.passing {
        Passing::Arbitrary | Passing::System if item.columns == 4 => 0,
        Passing::Factor if item.rows > 1 => 1,
        Passing::Arbitrary => 2,
        Passing::System | Passing::Factor => 3,
        Passing::Distance => 4,
        _ => 5,
    };
    let mut order: Vec<_> = items.iter().copied().enumerate().collect();
    order.sort_by_key(|&(_, item)| (round(item), item.interpolation, Reverse(item.rows), Reverse(item.columns)));
    let (mut grid, mut places) = (Grid::new(SIGNATURE_REGISTERS), vec![None; items.len()]);
    for group in order.chunk_by(|a, b| round(a.1) == round(b.1)) {
        let members: Vec<_> = group.iter().map(|&(_, item)| item).collect();
        let found = match members[0].passing {
            Passing::Distance if members.iter().any(|item| item.rows > 1) => add_adjacent(&mut grid, &members),
            Passing::Distance => add_by_rows(&mut grid, &members),
            _ => members.iter().map(|&item| grid.add(item)).collect(),
        };
        group.iter().zip(found.unwrap_or_default()).for_each(|(&(index, _), place)| places[index] = Some(place));
    }
    places
}

/// Packs distances into two rows, and then finds a place for each row as a whole.
fn add_by_rows(grid: &mut Grid, distances: &[Item]) -> Option<Vec<Place>> {
    let mut rows = Grid::new(DISTANCE_REGISTERS);
    let within: Vec<_> = distances.iter().map(|&item| rows.add(item)).collect::<Option<_>>()?;
    let mut starts = Vec::new();
    for row in rows.0.iter().filter(|row| row[0].is_some()) {
        starts.push(grid.add(Item { columns: row.iter().flatten().count() as u32, ..row[0]?.item })?);
    }
    let moved = |place: Place| {
        let start = starts[place.register as usize];
        Place { column: start.column + place.column, ..start }
    };
    Some(within.into_iter().map(moved).collect())
}

/// Finds the first two adjacent registers that have room for all distances.
fn add_adjacent(grid: &mut Grid, distances: &[Item]) -> Option<Vec<Place>> {
    (0..=SIGNATURE_REGISTERS - DISTANCE_REGISTERS).find_map(|first| {
        let mut trial = Grid(grid.0[..(first + DISTANCE_REGISTERS) as usize].to_vec());
        let places = distances.iter().map(|&item| trial.add_from(first, item)).collect::<Option<_>>()?;
        grid.0[..trial.0.len()].copy_from_slice(&trial.0);
        Some(places)
    })
}
