//! Results that wait behind a button: private ones until Reveal, and graphs until asked for.

use super::action::{Action, Button, Pressers};
use super::reply::{Audience, Line, Reply, Span};
use super::{Call, Result, Surface};
use crate::store::Timestamp;
use crate::store::settings::Charts;

impl Reply {
    /// Makes the reply private, with a Reveal button that posts `public`.
    pub fn revealing(self, public: Self, call: &Call) -> Self {
        let mark = Line::from("Made in private by ")
            .user(call.caller.name.as_deref().unwrap_or("someone"))
            .text(" on ")
            .span(Span::Time(Timestamp::now()))
            .text(", and now revealed.");
        let action = Action::Show(Box::new(public.to(Audience::Channel).line(mark)));
        self.to(Audience::Private)
            .button(Button::new("Reveal", action).only_for(Pressers::Owner).once())
    }

    /// Moves the graph of a roll or a draw behind a button, if the server has asked for that.
    pub async fn obeying_charts_setting(mut self, call: &Call) -> Result<Self> {
        if call.caller.surface == Surface::Chat
            && call.settings().await?.charts == Charts::Button
            && let Some(chart) = self.chart.take()
        {
            let graph = Action::Show(Box::new(Self::private().chart(chart)));
            return Ok(self.button(Button::new("Graph", graph)));
        }
        Ok(self)
    }
}
