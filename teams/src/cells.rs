//! A table with one value for each cell of a map.

use std::ops::{Index, IndexMut};

use ares_protocol::{Location, Map, MapGrid};

#[derive(Clone)]
pub struct Cells<T> {
    rows: i32,
    cols: i32,
    values: Vec<T>,
}

impl<T> Cells<T> {
    pub fn from_map(map: &Map, value: impl Fn(Location, &MapGrid) -> T) -> Self {
        let values = map.located().map(|(at, shown)| value(at, shown)).collect();
        Self { rows: map.rows, cols: map.cols, values }
    }

    pub fn filled((rows, cols): (i32, i32), value: T) -> Self
    where
        T: Clone,
    {
        Self { rows, cols, values: vec![value; (rows * cols) as usize] }
    }

    /// Rows and columns.
    pub fn size(&self) -> (i32, i32) {
        (self.rows, self.cols)
    }

    pub fn contains(&self, at: Location) -> bool {
        self.offset(at).is_some()
    }

    #[inline]
    pub fn get(&self, at: Location) -> Option<&T> {
        Some(&self.values[self.offset(at)?])
    }

    #[inline]
    pub fn get_mut(&mut self, at: Location) -> Option<&mut T> {
        let offset = self.offset(at)?;
        Some(&mut self.values[offset])
    }

    /// Row by row.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.values.iter()
    }

    #[inline]
    fn offset(&self, at: Location) -> Option<usize> {
        let is_on_map = at.row >= 0 && at.row < self.rows && at.col >= 0 && at.col < self.cols;
        is_on_map.then(|| (at.row * self.cols + at.col) as usize)
    }
}

impl<T> Index<Location> for Cells<T> {
    type Output = T;

    #[inline]
    fn index(&self, at: Location) -> &T {
        self.get(at).expect("the cell is on the map")
    }
}

impl<T> IndexMut<Location> for Cells<T> {
    #[inline]
    fn index_mut(&mut self, at: Location) -> &mut T {
        self.get_mut(at).expect("the cell is on the map")
    }
}
