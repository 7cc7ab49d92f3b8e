//! Files that can be read at any offset.

use crate::Error;

/// The most bytes that a reader asks for at once.
pub const PIECE: usize = 1 << 20;

/// A file. Sections come in any order, so it must allow random access. It may still be arriving, from its start on.
#[expect(async_fn_in_trait, reason = "a future is polled on the thread that makes it, so it need not be Send")]
pub trait Source {
    /// Its length in bytes, or `u64::MAX` until its end has landed. Only the readers of Groth16 keys take such a file.
    fn size(&self) -> u64;

    /// `length` bytes within the size, about a [`PIECE`] at most. It waits for them to land, and gives fewer only if
    /// the file then turns out to end sooner.
    async fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>, Error>;

    /// How many bytes from its start can be read without waiting for a download. If that is less than `wanted`, the
    /// job is woken once it is not.
    fn landed(&self, _wanted: u64) -> u64 {
        self.size()
    }
}

/// A regular file: a pipe has no size and no random access, so read it into bytes first.
#[cfg(any(unix, windows))]
impl Source for std::fs::File {
    fn size(&self) -> u64 {
        self.metadata().map_or(0, |metadata| metadata.len())
    }

    async fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>, Error> {
        let mut bytes = vec![0; length];
        let read = cfg_select! {
            unix => { std::os::unix::fs::FileExt::read_exact_at(self, &mut bytes, offset) }
            _ => {
                std::io::Seek::seek(&mut &*self, std::io::SeekFrom::Start(offset))
                    .and_then(|_| std::io::Read::read_exact(&mut &*self, &mut bytes))
            }
        };
        read.map(|()| bytes).map_err(|cause| {
            let message =
                format!("The file cannot be read: {cause}. Check that it is a file, and is not being written.");
            Error::new(crate::Code::Host, message)
        })
    }
}

impl Source for [u8] {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    async fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>, Error> {
        Ok(self[offset as usize..][..length].to_vec())
    }
}
