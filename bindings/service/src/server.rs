//! Starting and stopping.

use std::io;
use std::net::{SocketAddr, TcpListener};

use axum::Router;
use axum::serve::ListenerExt;
use cavil::{Checker, Diagnostic};
use cavil_actors::hosting;

use crate::data::{Claim, Data};
use crate::jobs::Jobs;
use crate::routes::{self, ActorName};
use crate::{Config, worker};

/// A service that has its port and its data, and is at work on the jobs that were left.
pub struct Server {
    listener: TcpListener,
    router: Router,
    /// The port is the real one, if any was asked for.
    pub address: SocketAddr,
    _claim: Claim,
}

impl Server {
    /// Does all that can fail because of the settings.
    pub fn new(config: Config) -> Result<Self, Diagnostic> {
        let address = config.address;
        if !address.ip().to_canonical().is_loopback() && config.token.is_none() {
            return Err(Diagnostic::error(format!("listening on {} needs a token", address.ip()))
                .with_help(
                    "set CAVIL_TOKEN to a long random text, for the service and its clients",
                ));
        }
        let unbound = |error: io::Error| {
            Diagnostic::error(format!("cannot listen on {address}: {error}"))
                .with_help("choose another `--port` or `--host`")
        };
        let (data, claim) = Data::claim(config.data.as_deref())?;
        let listener = TcpListener::bind(address).map_err(unbound)?;
        listener.set_nonblocking(true).map_err(unbound)?;
        let address = listener.local_addr().map_err(unbound)?;
        let actors = install_actors(&config, &data)?;
        let router = routes::all(Jobs::start(config, data)?, actors);
        Ok(Self { listener, router, address, _claim: claim })
    }

    /// Answers requests until Ctrl-C or SIGTERM, and calls `ready` once it does. Running jobs end
    /// with the process, and those in the store run again after the next start.
    pub fn run(self, ready: impl FnOnce()) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
        let served = runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
            let stop = stop_signal()?;
            ready();
            tokio::select! {
                served = axum::serve(listener, self.router) => served,
                () = stop => Ok(()),
            }
        });
        runtime.shutdown_background();
        served
    }
}

/// Installs the operator's tools, so that no job downloads anything. Gives the actors that can
/// run, which a built-in one cannot if its solver is missing.
fn install_actors(config: &Config, data: &Data) -> Result<Vec<ActorName>, Diagnostic> {
    let built_in = hosting::registered(&Checker::default().runner()).len();
    let runner =
        worker::guest_runner(&Checker::default(), &config.actors, data, data.job("").files())?;
    let mut names = Vec::new();
    for (at, actor) in hosting::registered(&runner).iter().enumerate() {
        match actor.prepare(&runner) {
            Ok(()) => names.push(ActorName::of(&**actor)),
            Err(error) if at >= built_in => return Err(error),
            Err(_) => {}
        }
    }
    Ok(names)
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut end) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = end.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { _ = tokio::signal::ctrl_c().await })
}
