//! The types that a field can be stored in.

use crate::lanes::{Lane, Level, Ticks, WHOLE, dispatch};
use crate::model::Pricing;
use crate::support::{Error, Result, memory};

/// A type that a field can be stored in: `f64`, `f32`, or an integer of 8 to 64 bits.
///
/// A cost that is too large for the type, or a fraction where it is an integer, is an error.
#[expect(
    private_bounds,
    reason = "the list of types is ours to extend, and their workings to change"
)]
pub trait FieldValue: Copy + PartialEq + Send + Sync + 'static + Value {}

pub(crate) trait Value: Sized {
    const NO_ROUTE: Self;
    /// For an integer type, the greatest cost that it holds.
    const MOST_WHOLE: Option<f64>;

    fn zeroed(len: usize) -> Result<Vec<Self>>;
    fn slots(values: &mut [Self]) -> Slots<'_>;
    /// The nearest value to a finite cost, and whether it will do.
    fn from_cost(cost: f64) -> (Self, bool);
    /// The product of two whole numbers, if it fits.
    fn product(ticks: Ticks, tick: u64) -> Self;
}

macro_rules! field_values {
    ($($slots:ident($value:ty): $kind:ident),*) => {
        /// Values of any of the types, so that a caller's crate never compiles the search again.
        pub(crate) enum Slots<'a> {
            $($slots(&'a mut [$value]),)*
            /// Not the costs, but the labels in their lowest bits.
            Labels(&'a mut [u32], u32),
        }

        impl Slots<'_> {
            /// Stores costs from an index on. Those above `limit` mean no route.
            pub fn store<T: Lane>(&mut self, at: usize, costs: &[T], limit: T, pricing: &Pricing) -> Result<()> {
                match self {
                    $(Slots::$slots(values) => store(costs, limit, pricing, &mut values[at..]),)*
                    Slots::Labels(values, bits) => {
                        let mask = T::clamped((1 << *bits) - 1);
                        let label = |cost: T| ((cost & mask).ticks() as u32, true);
                        dispatch!(Level::fastest(), _ in T => store_all(costs, limit, &mut values[at..], label));
                        Ok(())
                    }
                }
            }
        }

        $(
            impl FieldValue for $value {}

            impl Value for $value {
                $kind!();

                fn zeroed(len: usize) -> Result<Vec<Self>> {
                    memory::zeroed(len)
                }

                fn slots(values: &mut [Self]) -> Slots<'_> {
                    Slots::$slots(values)
                }

                #[inline(always)]
                fn product(ticks: Ticks, tick: u64) -> Self {
                    (ticks as u64).wrapping_mul(tick) as Self
                }
            }
        )*
    };
}

macro_rules! float {
    () => {
        const NO_ROUTE: Self = Self::INFINITY;
        const MOST_WHOLE: Option<f64> = None;

        #[inline(always)]
        fn from_cost(cost: f64) -> (Self, bool) {
            (cost as Self, (cost as Self) < Self::INFINITY)
        }
    };
}

macro_rules! integer {
    () => {
        const NO_ROUTE: Self = Self::MAX;
        const MOST_WHOLE: Option<f64> = Some(WHOLE.min(Self::MAX as f64) - 1.0);

        #[inline(always)]
        fn from_cost(cost: f64) -> (Self, bool) {
            let whole = (cost + WHOLE).to_bits().wrapping_sub(WHOLE.to_bits());
            (whole as Self, (cost + WHOLE - WHOLE == cost) & (Some(cost) <= Self::MOST_WHOLE))
        }
    };
}

field_values!(
    F32(f32): float, F64(f64): float,
    U8(u8): integer, U16(u16): integer, U32(u32): integer, U64(u64): integer,
    I8(i8): integer, I16(i16): integer, I32(i32): integer, I64(i64): integer
);

fn store<T: Lane, V: FieldValue>(
    costs: &[T],
    limit: T,
    pricing: &Pricing,
    values: &mut [V],
) -> Result<()> {
    let (amount, parts) = pricing.tick();
    let real = |ticks: T| V::from_cost(ticks.real() * amount / parts);
    let all_fit = dispatch!(Level::fastest(), _ in T => match V::MOST_WHOLE {
        // Whole ticks need no floats, and a divisor of 1 no divisions.
        Some(most) if parts == 1.0 && amount == amount as u32 as f64 => {
            let (most, tick) = (T::clamped(most as Ticks / amount as Ticks), amount as u64);
            store_all(costs, limit, values, |ticks| (V::product(ticks.ticks(), tick), ticks <= most))
        }
        _ if parts == 1.0 => store_all(costs, limit, values, |ticks| V::from_cost(ticks.real() * amount)),
        _ => store_all(costs, limit, values, real),
    });
    if !all_fit && let Some(misfit) = costs.iter().find(|&&ticks| ticks <= limit && !real(ticks).1)
    {
        return Err(Error::input(format!(
            "the cost {} does not fit the type {}: ask for a wider type, a float, or a maximum cost",
            pricing.cost(misfit.ticks())?,
            std::any::type_name::<V>()
        )));
    }
    Ok(())
}

/// Returns whether every cost fits. It has no branch, so that it vectorises.
#[inline(always)]
fn store_all<T: Lane, V: FieldValue>(
    costs: &[T],
    limit: T,
    values: &mut [V],
    convert: impl Fn(T) -> (V, bool),
) -> bool {
    let mut misfits = T::from(0);
    for (slot, &ticks) in values.iter_mut().zip(costs) {
        let ((value, fits), is_route) = (convert(ticks), ticks <= limit);
        *slot = if is_route { value } else { V::NO_ROUTE };
        misfits = misfits | T::from(i32::from(is_route & !fits));
    }
    misfits == 0.into()
}
