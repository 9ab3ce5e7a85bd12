//! The view factor and the line of sight from a cell to each one near it, worked out once.

use std::sync::LazyLock;

use ares_protocol::Location;

use super::burning_cell::{HEIGHT, WIDTH};
use super::physics::view_factor;

/// In cells. Beyond it a view factor is under 0.007.
const REACH: i32 = 6;

/// Rows down and columns to the right.
type Offset = (i32, i32);

/// The line between two cells' centres.
pub(super) struct Ray {
    pub to: Offset,
    pub view_factor: f64,
    /// The cells that it passes through, its ends aside.
    pub crosses: Vec<Offset>,
    /// The pairs of cells whose common corner it passes through.
    pub squeezes: Vec<[Offset; 2]>,
}

/// Nearest first, so the first eight go to the neighbours.
pub(super) static RAYS: LazyLock<Vec<Ray>> = LazyLock::new(|| {
    let square = |&(down, right): &Offset| down * down + right * right;
    let all = (-REACH..=REACH).flat_map(|down| (-REACH..=REACH).map(move |right| (down, right)));
    let mut near: Vec<_> = all.filter(|to| (1..=REACH * REACH).contains(&square(to))).collect();
    near.sort_by_key(square);
    near.iter().map(|to| Ray::new(*to, libm::sqrt(square(to).into()) * WIDTH)).collect()
});

pub(super) fn shifted(at: Location, (down, right): Offset) -> Location {
    Location::new(at.row + down, at.col + right)
}

impl Ray {
    fn new(to: Offset, metres: f64) -> Self {
        let (rows, cols) = (to.0.abs(), to.1.abs());
        let signed = |down: i32, right: i32| (down * to.0.signum(), right * to.1.signum());
        let (mut crosses, mut squeezes) = (Vec::new(), Vec::new());
        let (mut down, mut right) = (0, 0);
        while (down, right) != (rows, cols) {
            // Whether the line leaves this cell by its row's edge or its column's first.
            let lead = (2 * down + 1) * cols - (2 * right + 1) * rows;
            if lead == 0 {
                squeezes.push([signed(down + 1, right), signed(down, right + 1)]);
            }
            down += i32::from(lead <= 0);
            right += i32::from(lead >= 0);
            crosses.push(signed(down, right));
        }
        crosses.pop();
        Self { to, view_factor: view_factor(WIDTH, HEIGHT, metres), crosses, squeezes }
    }
}
