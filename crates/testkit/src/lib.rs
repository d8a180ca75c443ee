//! A scripted model server and throwaway databases for tests.
