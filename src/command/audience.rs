//! Who sees a result, and results that wait behind a button.

use super::{Call, Result};
use crate::ids::Timestamp;
use crate::reply::{Action, Audience, Button, Line, Pressers, Reply, Span};
use crate::store::settings::Charts;

impl Call {
    /// Who sees a reply that is meant for the channel, unless it is `private`.
    pub fn audience(&self, private: bool) -> Audience {
        if private { Audience::Private } else { self.caller.limits.audience }
    }

    /// What to call the caller in a sentence.
    pub fn name(&self) -> &str {
        self.caller.name.as_deref().unwrap_or("Someone")
    }

    /// Makes `reply` private, with a Reveal button that posts `public`.
    pub fn revealing(&self, reply: Reply, public: Reply) -> Reply {
        let mark = Line::from("Made in private by ")
            .user(self.name())
            .text(" on ")
            .span(Span::Time(Timestamp::now()))
            .text(", and now revealed.");
        let action = Action::Show(Box::new(public.to(Audience::Channel).line(mark)));
        let reveal = Button::new("Reveal", action).only_for(Pressers::Owner).once();
        reply.to(Audience::Private).button(reveal)
    }

    /// Keeps `reply` for the caller and the GMs. A channel gets only `notice`, and a Show button.
    pub fn sealed(&self, reply: Reply, notice: Line) -> Reply {
        if self.audience(false) == Audience::Private {
            return reply;
        }
        let show = Button::new("Show", Action::Show(Box::new(reply.to(Audience::Private))));
        Reply::public().line(notice).button(show.only_for(Pressers::OwnerAndGms))
    }

    /// Moves the graph of a roll or a draw behind a button, if the server has asked for that.
    pub async fn obeying_charts_setting(&self, mut reply: Reply) -> Result<Reply> {
        if reply.buttons.len() < self.caller.limits.buttons
            && self.settings().await?.charts == Charts::Button
            && let Some(chart) = reply.chart.take()
        {
            let graph = Action::Show(Box::new(Reply::private().chart(chart)));
            return Ok(reply.button(Button::new("Graph", graph)));
        }
        Ok(reply)
    }
}
