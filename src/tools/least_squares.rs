//! Solves three linear equations in any number of unknowns, as nearly as they can be.

/// Keeps the system solvable when the columns do not span all three equations.
const DAMPING: f64 = 1e-6;

/// The smallest multiples of `columns` whose sum comes nearest to `wanted`.
pub fn least_squares(columns: &[[f64; 3]], wanted: [f64; 3]) -> Vec<f64> {
    // With the columns as A: solve (A Aᵀ + damping) y = wanted, and the answer is Aᵀ y.
    let mut rows = [[0.0; 4]; 3];
    for (i, row) in rows.iter_mut().enumerate() {
        for (j, cell) in row[..3].iter_mut().enumerate() {
            *cell = columns.iter().map(|column| column[i] * column[j]).sum();
        }
        row[i] += DAMPING;
        row[3] = wanted[i];
    }
    // The matrix is positive definite, so elimination needs no swaps.
    for i in 0..3 {
        let pivot = rows[i].map(|cell| cell / rows[i][i]);
        for row in &mut rows {
            let factor = row[i];
            *row = std::array::from_fn(|j| row[j] - factor * pivot[j]);
        }
        rows[i] = pivot;
    }
    columns.iter().map(|column| (0..3).map(|i| column[i] * rows[i][3]).sum()).collect()
}
