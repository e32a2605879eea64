use super::Params;
use super::bulk::{self, Bulk, Typed};
use super::row::{Cells, Row};
use super::value::{Cell, Param};
use foldhash::HashMap;
use futures_util::{TryStreamExt, future::join_all};
use std::{borrow::Cow, cell::RefCell, pin::pin, time::Duration};
use synapse_core::{Error, Result};
use tokio::runtime::{Builder, Runtime};
use tokio_postgres::binary_copy::BinaryCopyInWriter;
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{Client, Config, NoTls, Statement};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// Every query is written for one index, and is planned once, perhaps while its table is still empty.
const PLANNING: &str =
    "SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET enable_bitmapscan = off; SET jit = off";

type Values = Vec<Box<dyn ToSql + Send + Sync>>;

pub(super) struct Postgres {
    client: Client,
    statements: RefCell<HashMap<String, Statement>>,
    /// Statements whose results no one needs. They share one round trip with the next query.
    deferred: RefCell<Vec<(Statement, Values)>>,
    gathered: RefCell<Vec<Bulk>>,
    reserves: RefCell<HashMap<String, Reserve>>,
    runtime: OwnRuntime,
}

#[derive(Default)]
struct Reserve {
    /// The next is last.
    ids: Vec<i64>,
    used: i64,
    used_last: i64,
}

/// Drives the connection on the calling thread, which saves two hand-overs between threads for each round trip.
struct OwnRuntime(Option<Runtime>);

impl OwnRuntime {
    fn wait<T>(&self, future: impl Future<Output = Result<T, tokio_postgres::Error>>) -> Result<T> {
        let runtime = self.0.as_ref().expect("the runtime is taken only on drop");
        runtime.block_on(future).map_err(failure)
    }
}

impl Drop for OwnRuntime {
    fn drop(&mut self) {
        // An ordinary drop panics on an async thread.
        self.0.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

impl Postgres {
    pub fn open(url: &str) -> Result<Self> {
        let (url, tls) = super::tls::split(url).map_err(|error| Error::storage(format_args!("{error:#}")))?;
        let mut config: Config = url.parse().map_err(failure)?;
        config.connect_timeout(CONNECT_TIMEOUT).application_name("synapse-hub");
        // Or a server that has vanished would hold its caller for many minutes.
        config
            .tcp_user_timeout(2 * CONNECT_TIMEOUT)
            .keepalives_idle(CONNECT_TIMEOUT)
            .keepalives_interval(CONNECT_TIMEOUT);
        let runtime = OwnRuntime(Some(Builder::new_current_thread().enable_all().build().map_err(Error::storage)?));
        let client = runtime.wait(async {
            match tls {
                Some(tls) => config.connect(tls).await.map(driven),
                None => config.connect(NoTls).await.map(driven),
            }
        })?;
        runtime.wait(client.batch_execute(PLANNING))?;
        Ok(Self {
            client,
            statements: RefCell::default(),
            deferred: RefCell::default(),
            gathered: RefCell::default(),
            reserves: RefCell::default(),
            runtime,
        })
    }

    pub fn script(&self, sql: &str) -> Result<()> {
        let earlier = self.queue_bulk(|_| true).and(self.flush());
        let script = self.runtime.wait(self.client.batch_execute(sql));
        earlier.and(script)
    }

    pub fn defer(&self, sql: &str, params: Params) -> Result<()> {
        let row: Vec<Param> = params.iter().map(|param| param.param()).collect();
        {
            let mut gathered = self.gathered.borrow_mut();
            if gathered.iter().all(|bulk| bulk.sql != sql) {
                gathered.extend(Bulk::of(sql, &row));
            }
            if let Some(bulk) = gathered.iter_mut().find(|bulk| bulk.sql == sql) {
                bulk.add(row);
                return Ok(());
            }
        }
        // New rows wait for more of their kind until a statement names their table, or ends the transaction.
        self.queue_bulk(|table| sql.contains(table) || !sql.contains(' '))?;
        self.queue(sql, row.into_iter().map(typed).collect())
    }

    pub fn each(&self, sql: &str, params: Params, visit: &mut dyn FnMut(Row) -> Result<()>) -> Result<()> {
        self.defer(sql, params)?;
        self.flush()?.iter().try_for_each(|row| visit(Row::new(row)))
    }

    /// The next id of the table, from a reserve that lasts for one transaction. With it, an insert needs no answer.
    pub fn next_id(&self, table: &str) -> Result<i64> {
        let mut reserves = self.reserves.borrow_mut();
        let reserve = reserves.entry(table.into()).or_default();
        if reserve.ids.is_empty() {
            // One transaction is much like the last.
            let count = reserve.used.max(std::mem::take(&mut reserve.used_last)).max(1);
            let sql = format!("SELECT nextval('{table}_id_seq') FROM generate_series(1, ?1) ORDER BY 1 DESC");
            self.queue(&sql, vec![typed(Param::Int(Some(count)))])?;
            reserve.ids = self.flush()?.iter().map(|row| Row::new(row).take()).collect::<Result<_>>()?;
        }
        reserve.used += 1;
        reserve.ids.pop().ok_or_else(|| Error::bug("no ids were reserved"))
    }

    pub fn give_up_reserved_ids(&self) {
        for reserve in self.reserves.borrow_mut().values_mut().filter(|reserve| reserve.used > 0) {
            *reserve = Reserve { used_last: reserve.used, ..Reserve::default() };
        }
    }

    fn queue_bulk(&self, is_needed: impl Fn(&str) -> bool) -> Result<()> {
        let needed: Vec<Bulk> =
            self.gathered.borrow_mut().extract_if(.., |bulk| is_needed(bulk::table_of(&bulk.sql))).collect();
        needed.into_iter().map(Bulk::statement).try_for_each(|(sql, params)| self.queue(&sql, params))
    }

    fn queue(&self, sql: &str, params: Vec<Typed>) -> Result<()> {
        let (types, values): (Vec<Type>, Values) = params.into_iter().unzip();
        let mut statements = self.statements.borrow_mut();
        if !statements.contains_key(sql) {
            let spelled = sql.replace("IN rarray(", "= ANY(").replace('?', "$");
            statements.insert(sql.into(), self.runtime.wait(self.client.prepare_typed(&spelled, &types))?);
        }
        self.deferred.borrow_mut().push((statements[sql].clone(), values));
        Ok(())
    }

    pub fn scan(&self, sql: &str, visit: &mut dyn FnMut(Row) -> Result<()>) -> Result<()> {
        self.flush()?;
        let mut rows = pin!(self.runtime.wait(self.client.query_raw(sql, [0_i64; 0]))?);
        while let Some(row) = self.runtime.wait(rows.try_next())? {
            visit(Row::new(&row))?;
        }
        Ok(())
    }

    pub fn load(
        &self,
        into: &str,
        are_numbers: &[bool],
        fill: impl FnOnce(&mut dyn FnMut(&[Cell]) -> Result<()>) -> Result<()>,
    ) -> Result<()> {
        self.flush()?;
        let types: Vec<Type> = are_numbers.iter().map(|&is| if is { Type::INT8 } else { Type::TEXT }).collect();
        let sink = self.runtime.wait(self.client.copy_in(&format!("COPY {into} FROM STDIN BINARY")))?;
        let mut writer = pin!(BinaryCopyInWriter::new(sink, &types));
        fill(&mut |row| {
            let values = row.iter().zip(are_numbers).map(|(cell, is_number)| match cell {
                Cell::Int(number) => number as &(dyn ToSql + Sync),
                Cell::Text(text) => text,
                Cell::Null if *is_number => &None::<i64>,
                Cell::Null => &None::<&str>,
            });
            self.runtime.wait(writer.as_mut().write(&values.collect::<Vec<_>>()))
        })?;
        self.runtime.wait(writer.finish()).map(drop)
    }

    /// Sends all that is deferred, in order, and returns the rows of the last.
    fn flush(&self) -> Result<Vec<tokio_postgres::Row>> {
        let queries = self.deferred.take().into_iter().map(async |(statement, values)| {
            let values: Vec<&(dyn ToSql + Sync)> = values.iter().map(|value| &**value as _).collect();
            self.client.query(&statement, &values).await
        });
        self.runtime.wait(async { join_all(queries).await.into_iter().try_fold(Vec::new(), |_, rows| rows) })
    }

    pub fn is_lost(&self) -> bool {
        self.client.is_closed()
    }
}

fn driven((client, connection): (Client, impl Future<Output: Send> + Send + 'static)) -> Client {
    tokio::spawn(connection);
    client
}

fn typed(param: Param) -> Typed {
    match param {
        Param::Int(number) => (Type::INT8, Box::new(number)),
        Param::Text(text) => (Type::TEXT, Box::new(text.map(Cow::into_owned))),
        Param::Ints(list) => (Type::INT8_ARRAY, Box::new(list)),
    }
}

/// Leaves out the server's DETAIL, which quotes the row at fault.
fn failure(error: tokio_postgres::Error) -> Error {
    match error.as_db_error() {
        Some(refusal) => Error::storage(refusal.message()),
        None => Error::storage(format_args!("{:#}", anyhow::Error::new(error))),
    }
}

impl Cells for tokio_postgres::Row {
    fn cell(&self, index: usize) -> Option<Cell<'_>> {
        let cell = match *self.columns().get(index)?.type_() {
            Type::INT8 => self.try_get::<_, Option<i64>>(index).ok()?.map(Cell::Int),
            _ => self.try_get::<_, Option<&str>>(index).ok()?.map(Cell::Text),
        };
        Some(cell.unwrap_or(Cell::Null))
    }
}
