//! All integration tests, in one program because linking one takes longer than running most.

mod conformance;

mod pictures;

mod support;

mod window;
