//! The types that a field can be stored in.

use fearless_simd::{Level, dispatch};

use crate::error::{Error, Result};
use crate::model::WHOLE;

/// A type that a field can be stored in: `f64`, `f32`, or an integer of 8 to 64 bits.
///
/// A cost that is too large for the type, or a fraction where it is an integer, is an error.
pub trait FieldValue: sealed::Value {}

mod sealed {
    pub trait Value: Copy + PartialEq + Send + Sync + bytemuck::Zeroable + 'static {
        const NO_ROUTE: Self;
        /// The nearest value to a finite cost, and whether it will do.
        fn from_cost(cost: f64) -> (Self, bool);
    }
}

macro_rules! field_values {
    ($($value:ty),* => $no_route:ident, |$cost:ident| $convert:expr) => {$(
        impl FieldValue for $value {}

        impl sealed::Value for $value {
            const NO_ROUTE: Self = <$value>::$no_route;

            #[inline(always)]
            fn from_cost($cost: f64) -> (Self, bool) {
                $convert
            }
        }
    )*};
}

field_values!(f32, f64 => INFINITY, |cost| (cost as Self, (cost as Self) < Self::INFINITY));
field_values!(u8, u16, u32, u64, i8, i16, i32, i64 => MAX, |cost| {
    let whole = (cost + WHOLE).to_bits().wrapping_sub(WHOLE.to_bits());
    (whole as Self, (cost + WHOLE - WHOLE == cost) & (cost < WHOLE.min(Self::MAX as f64)))
});

/// Stores costs, of which infinity means no route, at the start of `values`.
pub(crate) fn convert<V: FieldValue>(costs: &[f64], values: &mut [V]) -> Result<()> {
    if !dispatch!(Level::new(), _ => store_all(costs, values))
        && let Some(cost) = costs.iter().find(|&&cost| !store_all(&[cost], &mut [V::NO_ROUTE]))
    {
        return Err(Error::input(format!(
            "the cost {cost} does not fit the type {}: ask for a wider type, a float, or a maximum cost",
            std::any::type_name::<V>()
        )));
    }
    Ok(())
}

/// Returns whether every cost fits. It has no branch, so that it vectorises.
#[inline(always)]
fn store_all<V: FieldValue>(costs: &[f64], values: &mut [V]) -> bool {
    let mut misfits = 0_u64;
    for (slot, &cost) in values.iter_mut().zip(costs) {
        let ((value, fits), is_none) = (V::from_cost(cost), cost == f64::INFINITY);
        *slot = if is_none { V::NO_ROUTE } else { value };
        misfits |= u64::from(!fits & !is_none);
    }
    misfits == 0
}
