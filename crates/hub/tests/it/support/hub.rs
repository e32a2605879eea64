use super::{Answer, Socket, database::Database, eventually, soon};
use serde_json::{Value, json};
use std::process::{ExitStatus, Output, Stdio};
use std::{fs, path::PathBuf, sync::LazyLock, time::Duration};
use synapse_client::{Agent, AgentBuilder, Client, Inbox, accounts::NewAccount, chat::Liveness};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::{process::Command, task::JoinHandle};

pub const SETUP_CODE: &str = "test-setup-code";
pub const PASSWORD: &str = "correct horse";

/// A hub that outlives this is killed, so that a call that is never answered fails its test.
const LIFETIME: Duration = Duration::from_secs(90);

/// It keeps no connection, so it serves every test's runtime, and a restart leaves none stale.
static HTTP: LazyLock<reqwest::Client> =
    LazyLock::new(|| reqwest::Client::builder().no_proxy().pool_max_idle_per_host(0).build().unwrap());

/// A `synapse-hub serve` with a folder and a database of its own. It must not panic.
pub struct Hub {
    pub url: String,
    /// With no credential.
    pub stranger: Client,
    /// The first person, named `owner`.
    pub owner: Client,
    pub bus_token: String,
    pub pid: u32,
    running: JoinHandle<ExitStatus>,
    pub site: Site,
}

/// All that outlasts a hub's process.
pub struct Site {
    pub database: Database,
    /// More of the hub's environment.
    pub variables: Vec<(&'static str, String)>,
    /// The program that is run: by default, the one that Cargo has just built.
    pub binary: PathBuf,
    folder: TempDir,
}

impl Site {
    /// `settings` is TOML.
    pub async fn new(settings: &str) -> Self {
        let folder = TempDir::with_prefix("synapse-test-").unwrap();
        let database = Database::create(folder.path()).await;
        fs::write(folder.path().join("hub.toml"), format!("{}\n{settings}", database.setting())).unwrap();
        Self { database, variables: Vec::new(), binary: env!("CARGO_BIN_EXE_synapse-hub").into(), folder }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The binary, on this site, with nothing of the developer's environment.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.binary);
        command.args(arguments.split(' ')).args(["--data", "data", "--config", "hub.toml"]);
        command.current_dir(&self.folder).env_clear().env("HOME", self.folder.path()).kill_on_drop(true);
        command.envs(self.variables.clone());
        command
    }

    pub async fn run(&self, arguments: &str) -> Output {
        soon(self.command(arguments).output()).await.unwrap()
    }

    /// What the command prints.
    pub async fn succeeds(&self, arguments: &str) -> String {
        let output = self.run(arguments).await;
        assert!(output.status.success(), "{arguments}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// All that the command says, on either stream.
    pub async fn fails(&self, arguments: &str) -> String {
        let output = self.run(arguments).await;
        assert_eq!(output.status.code(), Some(1), "{arguments}: {output:?}");
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.path("hub.log")).unwrap_or_default()
    }

    /// Returns the hub's URL, its pid, and the task that waits for its end.
    async fn serve(&self, address: &str) -> (String, u32, JoinHandle<ExitStatus>) {
        let log = fs::File::options().create(true).append(true).open(self.path("hub.log")).unwrap();
        let mut command = self.command(&format!("serve --listen {address}"));
        let mut child =
            command.env("SYNAPSE_HUB_SETUP_CODE", SETUP_CODE).stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let (mut stdout, mut printed) = (BufReader::new(child.stdout.take().unwrap()), String::new());
        soon(stdout.read_line(&mut printed)).await.unwrap();
        let url = printed.trim().strip_prefix("Listening on ").unwrap_or_else(|| panic!("{printed}{}", self.log()));
        let (url, pid) = (url.into(), child.id().unwrap());
        let running = tokio::spawn(async move {
            if tokio::time::timeout(LIFETIME, stdout.read_to_string(&mut printed)).await.is_err() {
                child.start_kill().unwrap();
            }
            child.wait().await.unwrap()
        });
        (url, pid, running)
    }
}

impl Hub {
    pub async fn start() -> Self {
        Self::with("").await
    }

    pub async fn with(settings: &str) -> Self {
        Self::on(Site::new(settings).await).await
    }

    pub async fn on(site: Site) -> Self {
        let mut hub = Self::unclaimed(site).await;
        hub.claim().await;
        hub
    }

    /// With no one registered through it yet.
    pub async fn unclaimed(site: Site) -> Self {
        let (url, pid, running) = site.serve("127.0.0.1:0").await;
        let stranger = Client::with_http(&url, HTTP.clone()).unwrap();
        Self { url, owner: stranger.clone(), stranger, bus_token: String::new(), pid, running, site }
    }

    pub async fn claim(&mut self) {
        self.owner = self.register("owner", Some(SETUP_CODE)).await;
        self.bus_token = self.owner.create_bus_token().await.unwrap().token;
    }

    /// The same caller, at this node.
    pub fn serving(&self, caller: &Client) -> Client {
        self.stranger.with_token(caller.token().unwrap())
    }

    /// Sends `TERM` or `KILL`, and waits for the end.
    pub async fn stop(&mut self, signal: &str) -> ExitStatus {
        self.signal(signal);
        soon(&mut self.running).await.unwrap()
    }

    /// Starts again, at the same address.
    pub async fn resume(&mut self) {
        (_, self.pid, self.running) = self.site.serve(self.address()).await;
    }

    pub async fn crash_and_resume(&mut self) {
        self.stop("KILL").await;
        self.resume().await;
    }

    /// Stops, and goes on from its site's folder `backup`, on a new site with the same settings.
    pub async fn restore(&mut self) {
        self.stop("TERM").await;
        let settings = fs::read_to_string(self.site.path("hub.toml")).unwrap();
        let (_database, settings) = settings.split_once('\n').unwrap();
        let old = std::mem::replace(&mut self.site, Site::new(settings).await);
        self.site.succeeds(&format!("admin restore {}", old.path("backup").display())).await;
        self.resume().await;
    }

    pub fn signal(&self, signal: &str) {
        std::process::Command::new("sh").args(["-c", &format!("kill -{signal} {}", self.pid)]).status().unwrap();
    }

    pub fn address(&self) -> &str {
        self.url.trim_start_matches("http://")
    }

    pub async fn register(&self, name: &str, code: Option<&str>) -> Client {
        self.stranger.with_token(self.stranger.register(&account(name, code)).await.unwrap().token)
    }

    /// One more person, by invitation.
    pub async fn person(&self, name: &str) -> Client {
        self.register(name, Some(&self.owner.invite().await.unwrap().code)).await
    }

    pub async fn mind(&self, name: &str) -> Client {
        self.stranger.with_token(self.owner.create_mind(name).await.unwrap().key)
    }

    /// Returns once the first mind, silent so far, has made a request: the sign that its poll is waiting.
    pub async fn hears_its_mind(&self) {
        let status = async || self.owner.status().await.unwrap().minds[0].status;
        eventually(async || (status().await == Liveness::Online).then_some(())).await;
    }

    /// `name` on the bus, with a member's credential.
    pub fn joining_as(&self, name: &str, member: &Client) -> AgentBuilder {
        Agent::builder(&self.url, name, member.token().unwrap()).without_reconnect()
    }

    /// `name` on the bus, as a guest.
    pub fn joining(&self, name: &str) -> AgentBuilder {
        Agent::builder(&self.url, name, &self.bus_token).without_reconnect()
    }

    pub async fn guest(&self, name: &str) -> (Agent, Inbox) {
        self.joining(name).connect().await.unwrap()
    }

    /// A guest that reads and writes bare frames. `hello` has more fields for its first.
    pub async fn socket_with(&self, name: &str, mut hello: Value) -> Socket {
        let mut socket = Socket::open(self, name).await;
        (hello["type"], hello["token"]) = (json!("heartbeat"), json!(self.bus_token));
        socket.send(hello).await;
        socket.next_of("welcome").await;
        socket
    }

    pub async fn socket(&self, name: &str) -> Socket {
        self.socket_with(name, json!({})).await
    }

    /// Every route of the OpenAPI document, with `id` for each parameter of its path.
    pub async fn routes(&self, id: &str) -> Vec<String> {
        let document = self.request(&self.stranger, "GET /openapi.json").expect(200).await;
        let mut routes = Vec::new();
        for (path, methods) in document["paths"].as_object().unwrap() {
            let path: Vec<_> = path.split('/').map(|part| if part.starts_with('{') { id } else { part }).collect();
            let route = |method: &String| format!("{} {}", method.to_uppercase(), path.join("/"));
            routes.extend(methods.as_object().unwrap().keys().map(route));
        }
        assert!(routes.contains(&"GET /chat/poll".into()));
        routes
    }

    /// A request that the SDK would not make. `route` is like `GET /health`.
    pub fn request(&self, caller: &Client, route: &str) -> reqwest::RequestBuilder {
        let (method, path) = route.split_once(' ').unwrap();
        let request = HTTP.request(method.parse().unwrap(), format!("{}{path}", self.url));
        caller.token().into_iter().fold(request, reqwest::RequestBuilder::bearer_auth)
    }
}

impl Drop for Hub {
    fn drop(&mut self) {
        if !self.running.is_finished() {
            self.signal("KILL");
        }
        let log = self.site.log();
        eprintln!("The hub's log:\n{log}");
        assert!(std::thread::panicking() || !log.contains("panicked"), "the hub panicked");
    }
}

pub fn account(name: &str, code: Option<&str>) -> NewAccount {
    let email = format!("{name}@example.org");
    NewAccount { name: name.into(), email, password: PASSWORD.into(), code: code.map(Into::into) }
}
