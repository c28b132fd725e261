use crate::pacer::cost::Cost;
use crate::pacer::estimator::Estimator;
use crate::pacer::messages::Presents;
use crate::time::Settings;

/// Everything that the scheduler bases its decisions on.
#[derive(Debug)]
pub(in crate::pacer) struct Facts {
    pub display: Estimator,
    pub cost: Cost,
    pub settings: Settings,
    pub presents: Presents,
    pub hidden: bool,
}

impl Facts {
    pub(in crate::pacer) fn is_on_screen(&self) -> bool {
        !self.hidden && self.presents != Presents::Nowhere
    }
}
