//! Where an operation came from.

use crate::handle::handle;
use crate::{Attribute, Context, Position, ffi};
use mlir_sys::*;

handle! {
    /// A place in a file, perhaps with the calls through which it was inlined.
    Location(MlirLocation), mlirLocationPrint
}

impl Context {
    /// The location of what has no place in any file.
    pub fn unknown_location(&self) -> Location<'_> {
        Location::wrap(self, unsafe { mlirLocationUnknownGet(self.raw) })
    }

    /// `file` is the file's name as a [text](Context::text), which is worth keeping between calls.
    pub fn location<'c>(&'c self, file: Attribute<'c>, line: u32, column: u32) -> Location<'c> {
        assert!(unsafe { mlirAttributeIsAString(file.raw()) }, "a file's name is a text");
        Location::wrap(self, unsafe { ffi::hlslLocationGet(file.raw(), line, column) })
    }
}

impl<'c> Location<'c> {
    /// This place, as reached through a call.
    pub fn called_from(self, caller: Self) -> Self {
        Self::wrap(self.context, unsafe { mlirLocationCallSiteGet(self.raw(), caller.raw()) })
    }

    /// This place, with named places that belong to it, such as those of a declaration's members. Types have no
    /// locations, so this is how an error finds the member that it is about.
    pub fn with_places<'n>(self, places: impl IntoIterator<Item = (&'n str, Self)>) -> Self {
        let attribute = |place: Self| Attribute::wrap(self.context, unsafe { mlirLocationGetAttribute(place.raw()) });
        self.fused_with(self.context.dictionary(places.into_iter().map(|(name, place)| (name, attribute(place)))))
    }

    /// One of the places of [`Self::with_places`].
    pub fn place_of(self, name: &str) -> Option<Self> {
        let entry = self.unfused()?.1.entry(name)?.raw();
        unsafe { mlirAttributeIsALocation(entry).then(|| Self::wrap(self.context, mlirLocationFromAttribute(entry))) }
    }

    /// This place, with an attribute that says more of it.
    pub(crate) fn fused_with(self, metadata: Attribute<'c>) -> Self {
        Self::wrap(self.context(), unsafe { mlirLocationFusedGet(self.context().raw, 1, &self.raw(), metadata.raw()) })
    }

    /// The inverse of [`Self::fused_with`].
    pub(crate) fn unfused(self) -> Option<(Self, Attribute<'c>)> {
        let (context, mut raw) = (self.context(), self.raw());
        unsafe {
            (mlirLocationIsAFused(raw) && mlirLocationFusedGetNumLocations(raw) == 1).then_some(())?;
            let metadata = Attribute::wrap_optional(context, mlirLocationFusedGetMetadata(raw))?;
            mlirLocationFusedGetLocations(raw, &mut raw);
            Some((Self::wrap(context, raw), metadata))
        }
    }

    /// The file, line and column of the innermost place, without copying the name. An unknown place has line 0.
    pub fn place(self) -> (&'c str, u32, u32) {
        let raw = self.raw();
        unsafe {
            if mlirLocationIsACallSite(raw) {
                Self::wrap(self.context(), mlirLocationCallSiteGetCallee(raw)).place()
            } else if mlirLocationIsAFileLineColRange(raw) {
                let file = ffi::text(mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(raw)));
                let line = mlirLocationFileLineColRangeGetStartLine(raw) as u32;
                (file, line, mlirLocationFileLineColRangeGetStartColumn(raw) as u32)
            } else {
                self.unfused().map_or(("", 0, 0), |(inner, _)| inner.place())
            }
        }
    }

    /// The innermost place, as an error keeps it. Unlike [`Self::place`], it finds one in any of MLIR's locations.
    pub fn position(self) -> Option<Position> {
        let (mut file, mut line, mut column) = (ffi::string(""), 0, 0);
        unsafe { ffi::hlslLocationPosition(self.raw(), &mut file, &mut line, &mut column) }.then(|| Position {
            file: unsafe { ffi::text(file) }.to_owned(),
            line,
            column,
        })
    }

    /// The innermost place, then each call that led to it.
    pub(crate) fn call_chain(self) -> Vec<Position> {
        self.links().into_iter().filter_map(Self::position).collect()
    }

    /// The locations of the [call chain](Self::call_chain).
    pub(crate) fn links(self) -> Vec<Self> {
        let (mut chain, mut pending) = (Vec::new(), vec![self]);
        while let Some(location) = pending.pop() {
            let raw = location.raw();
            if unsafe { mlirLocationIsACallSite(raw) } {
                let ends = unsafe { [mlirLocationCallSiteGetCaller(raw), mlirLocationCallSiteGetCallee(raw)] };
                pending.extend(ends.map(|end| Self::wrap(self.context, end)));
            } else {
                chain.push(location);
            }
        }
        chain
    }
}
