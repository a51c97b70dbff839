//! Writing to a disk that may fill up.

use std::io::{self, Write};

/// Writes to standard output. If that is a file that cannot take all the bytes, it keeps none:
/// part of a converted problem would be another problem.
#[cfg(unix)]
pub fn write_whole(bytes: &[u8]) -> io::Result<()> {
    use std::io::Seek;
    use std::os::fd::AsFd;

    let locked = io::stdout().lock();
    let mut file = std::fs::File::from(locked.as_fd().try_clone_to_owned()?);
    let mut written = 0;
    let error = loop {
        match file.write(&bytes[written..]) {
            Ok(count) if written + count == bytes.len() => return Ok(()),
            Ok(0) => break io::ErrorKind::WriteZero.into(),
            Ok(count) => written += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => break error,
        }
    };
    // What another process has added since is not ours to remove.
    if let (Ok(end), Ok(metadata)) = (file.stream_position(), file.metadata())
        && metadata.is_file()
        && metadata.len() == end
        && let Some(start) = end.checked_sub(written as u64)
    {
        let _ = file.set_len(start).and_then(|()| file.seek(io::SeekFrom::Start(start)));
    }
    Err(error)
}

#[cfg(not(unix))]
pub fn write_whole(bytes: &[u8]) -> io::Result<()> {
    io::stdout().write_all(bytes)
}

/// Makes a write past `ulimit -f` fail as on a full disk, rather than end the process.
#[allow(unsafe_code)]
pub fn survive_the_size_limit() {
    #[cfg(unix)]
    {
        // Unlike `SIG_IGN`, a handler is not passed on to tools.
        extern "C" fn ignore(_: libc::c_int) {}
        // SAFETY: the handler does nothing.
        unsafe { libc::signal(libc::SIGXFSZ, ignore as *const () as libc::sighandler_t) };
    }
}
