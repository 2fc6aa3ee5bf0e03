//! Who sees a result, and results that wait behind a button.

use super::Call;
use super::reply::{Action, Audience, Block, Button, Line, Pressers, Reply, Span};
use crate::base::ids::Timestamp;
use crate::store::settings::{Charts, Settings};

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
        let reply = reply.to(Audience::Private);
        let show = Button::new("Show", Action::Show(Box::new(reply.clone())));
        reply.announced(Reply::public().line(notice).button(show.only_for(Pressers::OwnerAndGms)))
    }

    /// Moves the graph of a roll or a draw behind a button, or its odds too, if the realm asks for that.
    pub async fn obeying_settings(&self, reply: Reply) -> Reply {
        // The dice have fallen, and an outage must not lose them.
        self.obeying(self.settings().await.unwrap_or_default(), reply)
    }

    /// [`Self::obeying_settings`] for a job, which must be given them.
    pub fn obeying(&self, settings: Settings, mut reply: Reply) -> Reply {
        if reply.buttons.len() >= self.caller.limits.buttons {
            return reply;
        }
        let show = |label, shown: Reply| Button::new(label, Action::Show(Box::new(shown)));
        if settings.brief && !reply.brief.is_empty() {
            let blocks = std::mem::take(&mut reply.blocks);
            let warnings = blocks.iter().filter(|block| matches!(block, Block::Warning(_)));
            let brief = reply.brief.drain(..).map(Block::Line);
            reply.blocks = brief.chain(warnings.cloned()).collect();
            let odds =
                Reply { blocks, chart: reply.chart.take(), tone: reply.tone, ..Reply::private() };
            return Reply { is_plain: true, ..reply }.button(show("Odds", odds));
        }
        match reply.chart.take_if(|_| settings.charts == Charts::Button) {
            Some(chart) => reply.button(show("Graph", Reply::private().chart(chart))),
            None => reply,
        }
    }
}
