//! The file system. A guest sees one root, so that the host learns of every path that it asks for.
//! Each is checked against the grants as they stand, and then opened from the granted folder by
//! `wasmtime-wasi`, which keeps `..` and links from leaving that.

use std::path::{Path, PathBuf};

use wasmtime::component::Resource;
use wasmtime_wasi::filesystem::{Descriptor, WasiFilesystemCtxView, WasiFilesystemView};
use wasmtime_wasi::p2::bindings::filesystem::preopens;
use wasmtime_wasi::p2::bindings::filesystem::types::{
    self, Advice, DescriptorFlags, DescriptorStat, DescriptorType, DirectoryEntry,
    DirectoryEntryStream, ErrorCode, HostDescriptor, HostDirectoryEntryStream, MetadataHashValue,
    NewTimestamp, OpenFlags, PathFlags,
};
use wasmtime_wasi::p2::{DynInputStream, DynOutputStream, FsError, FsResult};
use wasmtime_wasi::{FsPerms, WasiCtx};

use crate::sandbox::Sandbox;

type Fd = Resource<Descriptor>;

const ROOT: &str = "/";

/// A path that a grant covers.
struct Place {
    /// What the log says of it.
    asked: String,
    path: PathBuf,
    /// A descriptor of the granted folder, for this one operation.
    folder: u32,
    rest: String,
}

impl Place {
    fn folder(&self) -> Fd {
        Resource::new_borrow(self.folder)
    }
}

/// A Python component looks for its sources where they were mounted while it was built.
fn is_pythons_own(path: &Path) -> bool {
    let first = path
        .iter()
        .nth(1)
        .and_then(|it| it.to_str())
        .unwrap_or_default();
    (["python", "world", "bundled"].contains(&first) || first.parse::<u8>().is_ok())
        && !Path::new(ROOT).join(first).exists()
}

impl Sandbox {
    fn open_folder(&mut self, folder: &Path, perms: FsPerms) -> wasmtime::Result<Fd> {
        let mut context = WasiCtx::builder()
            .preopened_dir(folder, ROOT, perms)?
            .build();
        let mut view = WasiFilesystemCtxView {
            ctx: context.filesystem(),
            table: &mut self.table,
        };
        Ok(preopens::Host::get_directories(&mut view)?.remove(0).0)
    }

    fn locate(&mut self, base: &Fd, path: &str, writes: bool) -> FsResult<Place> {
        let path = self
            .paths
            .get(&base.rep())
            .ok_or(ErrorCode::BadDescriptor)?
            .join(path);
        if !writes && is_pythons_own(&path) {
            return Err(ErrorCode::NoEntry.into());
        }
        let asked = format!(
            "{} {}",
            if writes { "write" } else { "read" },
            path.display()
        );
        let (folder, rest) = self
            .authority
            .folder(&asked, &path, writes)
            .map_err(|_| ErrorCode::Access)?;
        let perms = if writes {
            FsPerms::ReadWrite
        } else {
            FsPerms::ReadOnly
        };
        let folder = self
            .open_folder(&folder, perms)
            .map_err(|_| ErrorCode::Io)?
            .rep();
        Ok(Place {
            asked,
            path,
            folder,
            rest: rest.to_string_lossy().into_owned(),
        })
    }

    /// Ends an operation, and logs it as a use or a refusal.
    fn settle<T>(&mut self, place: &Place, result: FsResult<T>) -> FsResult<T> {
        self.table.delete(Fd::new_own(place.folder))?;
        if matches!(
            result.as_ref().err().and_then(FsError::downcast_ref),
            Some(ErrorCode::NotPermitted)
        ) {
            self.authority.forbid(
                &place.asked,
                "the path leads out of the granted folder, or the system does not permit it",
            );
        } else {
            self.authority
                .uses(&place.asked)
                .map_err(|_| ErrorCode::Access)?;
        }
        result
    }

    /// The guest's root can only be the start of paths.
    fn unless_root(&self, fd: &Fd) -> FsResult<()> {
        if self
            .paths
            .get(&fd.rep())
            .is_some_and(|path| path == Path::new(ROOT))
        {
            self.authority
                .forbid("read /", "only a granted folder can be listed");
            return Err(ErrorCode::Access.into());
        }
        Ok(())
    }
}

impl preopens::Host for Sandbox {
    fn get_directories(&mut self) -> wasmtime::Result<Vec<(Fd, String)>> {
        let root = self.open_folder(Path::new(ROOT), FsPerms::ReadOnly)?;
        self.paths.insert(root.rep(), ROOT.into());
        Ok(vec![(root, ROOT.to_owned())])
    }
}

impl types::Host for Sandbox {
    fn convert_error_code(&mut self, error: FsError) -> wasmtime::Result<ErrorCode> {
        self.filesystem().convert_error_code(error)
    }

    fn filesystem_error_code(
        &mut self,
        error: Resource<wasmtime::Error>,
    ) -> wasmtime::Result<Option<ErrorCode>> {
        self.filesystem().filesystem_error_code(error)
    }
}

impl HostDirectoryEntryStream for Sandbox {
    async fn read_directory_entry(
        &mut self,
        stream: Resource<DirectoryEntryStream>,
    ) -> FsResult<Option<DirectoryEntry>> {
        self.filesystem().read_directory_entry(stream).await
    }

    fn drop(&mut self, stream: Resource<DirectoryEntryStream>) -> wasmtime::Result<()> {
        HostDirectoryEntryStream::drop(&mut self.filesystem(), stream)
    }
}

/// Functions of a descriptor that is already open. It has only the rights that it was opened with.
macro_rules! as_they_are {
    ($($name:ident($($argument:ident: $ty:ty),*) -> $result:ty;)*) => {$(
        async fn $name(&mut self, fd: Fd, $($argument: $ty),*) -> FsResult<$result> {
            self.filesystem().$name(fd, $($argument),*).await
        }
    )*};
}

/// Functions that take one path.
macro_rules! checked {
    ($($name:ident($($flags:ident,)? ; $($argument:ident: $ty:ty),*) -> $result:ty, writes: $writes:literal;)*) => {$(
        async fn $name(&mut self, fd: Fd, $($flags: PathFlags,)? path: String, $($argument: $ty),*) -> FsResult<$result> {
            let place = self.locate(&fd, &path, $writes)?;
            let result = self.filesystem().$name(place.folder(), $($flags,)? place.rest.clone(), $($argument),*).await;
            self.settle(&place, result)
        }
    )*};
}

impl HostDescriptor for Sandbox {
    as_they_are! {
        advise(offset: u64, length: u64, advice: Advice) -> ();
        get_type() -> DescriptorType;
        metadata_hash() -> MetadataHashValue;
        read(length: u64, offset: u64) -> (Vec<u8>, bool);
        set_size(size: u64) -> ();
        set_times(accessed: NewTimestamp, modified: NewTimestamp) -> ();
        stat() -> DescriptorStat;
        sync() -> ();
        sync_data() -> ();
        write(bytes: Vec<u8>, offset: u64) -> u64;
    }

    checked! {
        create_directory_at(;) -> (), writes: true;
        metadata_hash_at(flags,;) -> MetadataHashValue, writes: false;
        readlink_at(;) -> String, writes: false;
        remove_directory_at(;) -> (), writes: true;
        set_times_at(flags,; accessed: NewTimestamp, modified: NewTimestamp) -> (), writes: true;
        stat_at(flags,;) -> DescriptorStat, writes: false;
        unlink_file_at(;) -> (), writes: true;
    }

    /// C libraries ask for no more than a folder's flags offer, and the grants decide for each path.
    async fn get_flags(&mut self, fd: Fd) -> FsResult<DescriptorFlags> {
        match self.table.get(&fd)? {
            Descriptor::Dir(_) => Ok(DescriptorFlags::READ | DescriptorFlags::MUTATE_DIRECTORY),
            Descriptor::File(_) => self.filesystem().get_flags(fd).await,
        }
    }

    async fn open_at(
        &mut self,
        fd: Fd,
        follows: PathFlags,
        path: String,
        how: OpenFlags,
        flags: DescriptorFlags,
    ) -> FsResult<Fd> {
        let writes = flags.contains(DescriptorFlags::WRITE)
            || how.contains(OpenFlags::CREATE)
            || how.contains(OpenFlags::TRUNCATE);
        let flags = flags & !DescriptorFlags::MUTATE_DIRECTORY;
        let place = self.locate(&fd, &path, writes)?;
        let result = self
            .filesystem()
            .open_at(place.folder(), follows, place.rest.clone(), how, flags)
            .await;
        let opened = self.settle(&place, result)?;
        self.paths.insert(opened.rep(), place.path);
        Ok(opened)
    }

    async fn rename_at(
        &mut self,
        fd: Fd,
        path: String,
        new_fd: Fd,
        new_path: String,
    ) -> FsResult<()> {
        let from = self.locate(&fd, &path, true)?;
        let result = match self.locate(&new_fd, &new_path, true) {
            Ok(to) => {
                let result = self
                    .filesystem()
                    .rename_at(
                        from.folder(),
                        from.rest.clone(),
                        to.folder(),
                        to.rest.clone(),
                    )
                    .await;
                self.settle(&to, result)
            }
            Err(error) => Err(error),
        };
        self.settle(&from, result)
    }

    async fn link_at(
        &mut self,
        fd: Fd,
        _: PathFlags,
        path: String,
        _: Fd,
        new_path: String,
    ) -> FsResult<()> {
        self.symlink_at(fd, path, new_path).await
    }

    async fn symlink_at(&mut self, _: Fd, target: String, path: String) -> FsResult<()> {
        self.authority.forbid(
            &format!("link {path} to {target}"),
            "a link could lead other programs out of the folder",
        );
        Err(ErrorCode::NotPermitted.into())
    }

    async fn read_directory(&mut self, fd: Fd) -> FsResult<Resource<DirectoryEntryStream>> {
        self.unless_root(&fd)?;
        self.filesystem().read_directory(fd).await
    }

    async fn is_same_object(&mut self, fd: Fd, other: Fd) -> wasmtime::Result<bool> {
        self.filesystem().is_same_object(fd, other).await
    }

    fn read_via_stream(&mut self, fd: Fd, offset: u64) -> FsResult<Resource<DynInputStream>> {
        self.filesystem().read_via_stream(fd, offset)
    }

    fn write_via_stream(&mut self, fd: Fd, offset: u64) -> FsResult<Resource<DynOutputStream>> {
        self.filesystem().write_via_stream(fd, offset)
    }

    fn append_via_stream(&mut self, fd: Fd) -> FsResult<Resource<DynOutputStream>> {
        self.filesystem().append_via_stream(fd)
    }

    fn drop(&mut self, fd: Fd) -> wasmtime::Result<()> {
        self.paths.remove(&fd.rep());
        HostDescriptor::drop(&mut self.filesystem(), fd)
    }
}
