//! Plugins in the window: a thread that keeps them mounted, and the manager that shows them.

mod alerts;
mod card;
mod manager;
mod overview;
mod steward;

pub use self::alerts::Alerts;
pub use self::manager::Manager;
pub use self::steward::Steward;
