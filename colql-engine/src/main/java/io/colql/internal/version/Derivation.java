package io.colql.internal.version;

import io.colql.ViewDiagnostics;
import java.util.List;

/** How a materialized view's rows come from other tables. */
public interface Derivation {
    /** Returns the tables that its query reads. */
    List<Publisher> sources();

    /** Returns the view as it would be with these versions of its sources. Any thread may ask, without a lock. */
    Version versionAt(List<Version> sources);

    ViewDiagnostics diagnostics();
}
