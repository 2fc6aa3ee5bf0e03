//! The campaign that a command is in: who runs it, and where its things are stored.

use super::reply::Example;
use super::{Call, Error, Result};
use crate::party::campaign::{Campaign, CampaignError};
use crate::store::Transaction;

impl From<CampaignError> for Error {
    fn from(error: CampaignError) -> Self {
        Self::input(error).or_example(Example::of("campaign list"))
    }
}

impl Call {
    /// `None` is the realm's default campaign.
    pub async fn campaign(&self) -> Result<Option<&Campaign>> {
        let campaigns = self.campaigns().await?;
        if let Some(name) = &self.caller.campaign {
            return Ok(Some(campaigns.named(name)?));
        }
        let mut channels = [self.caller.channel].into_iter().chain(self.caller.parent);
        Ok(channels.find_map(|channel| campaigns.of_channel(channel)))
    }

    /// What a button keeps of its campaign, for [`Self::must_be_in`].
    pub async fn campaign_id(&self) -> Result<Option<String>> {
        Ok(self.campaign().await?.map(|campaign| campaign.id.clone()))
    }

    /// Refuses a button that was made before its channel was moved. `what` is its subject.
    pub async fn must_be_in(&self, campaign_id: Option<&str>, what: &str) -> Result<()> {
        if self.campaign_id().await?.as_deref() == campaign_id {
            return Ok(());
        }
        Err(Error::input(format!("That {what} is of another campaign than this channel now is.")))
    }

    /// Whether the caller has a GM's rights over the fights, hoard, counters and hidden rolls here.
    pub async fn runs_game(&self) -> Result<bool> {
        let is_own = |campaign: &Campaign| campaign.gm == Some(self.caller.user);
        Ok(self.is_gm().await?
            || !self.caller.is_overheard && self.campaign().await?.is_some_and(is_own))
    }

    /// For reading the campaign's things, unless there is no database yet.
    pub async fn read_campaign(&self) -> Result<Option<Transaction>> {
        let campaign = self.campaign().await?;
        let store = self.app.existing_store().await?;
        Ok(store.map(|store| store.read(self.caller.realm).in_campaign(campaign)))
    }

    /// [`Self::read_campaign`] for a command that needs the database.
    pub async fn open_campaign(&self) -> Result<Transaction> {
        let campaign = self.campaign().await?;
        Ok(self.store().await?.read(self.caller.realm).in_campaign(campaign))
    }

    /// [`Self::begin_change`] for the campaign's things.
    pub async fn change_campaign(&self) -> Result<Transaction> {
        let campaign = self.campaign().await?;
        let mut change = self.begin_change(self.caller.realm).await?;
        if let Some(Campaign { id, name, .. }) = campaign
            && change.campaigns().await?.all().iter().all(|it| it.id != *id)
        {
            return Err(Error::input(format!("{name} has just been deleted.")));
        }
        Ok(change.in_campaign(campaign))
    }
}
