use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

/// How many items a page may hold: 1 to 500.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
#[serde(try_from = "usize")]
pub struct Limit(usize);

impl Limit {
    pub const USUAL: Self = Self(50);
    pub const MOST: Self = Self(500);

    pub fn get(self) -> usize {
        self.0
    }
}

impl TryFrom<usize> for Limit {
    type Error = &'static str;

    fn try_from(limit: usize) -> Result<Self, Self::Error> {
        (1..=Self::MOST.0).contains(&limit).then_some(Self(limit)).ok_or("it must be from 1 to 500")
    }
}

/// Which part of a list is wanted.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// 1 to 500; 50 by default.
    pub limit: Option<Limit>,
    /// How many items to skip.
    pub offset: Option<u32>,
}

/// Where a list goes on.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Page {
    pub count: usize,
    pub has_more: bool,
    /// The `offset` of the next page, or null at the end.
    #[schema(required)]
    pub next_offset: Option<usize>,
}

impl Paging {
    pub fn skip(self) -> usize {
        self.offset.unwrap_or(0) as usize
    }

    /// One more than the page holds, which tells whether the list goes on.
    pub fn fetch(self) -> usize {
        self.limit.unwrap_or(Limit::USUAL).0 + 1
    }

    /// This page of a whole list.
    pub fn take<T>(self, mut list: impl Iterator<Item = crate::Result<T>>) -> crate::Result<(Vec<T>, Page)> {
        list.by_ref().take(self.skip()).try_for_each(|skipped| skipped.map(drop))?;
        let mut items = list.take(self.fetch()).collect::<crate::Result<Vec<T>>>()?;
        let page = self.cut(&mut items);
        Ok((items, page))
    }

    /// Cuts what [`Self::fetch`] found down to the page.
    pub fn cut<T>(self, items: &mut Vec<T>) -> Page {
        let has_more = items.len() >= self.fetch();
        items.truncate(self.fetch() - 1);
        Page { count: items.len(), has_more, next_offset: has_more.then(|| self.skip() + items.len()) }
    }
}
