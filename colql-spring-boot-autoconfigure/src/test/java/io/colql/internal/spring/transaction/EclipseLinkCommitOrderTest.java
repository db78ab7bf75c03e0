package io.colql.internal.spring.transaction;

import org.springframework.orm.jpa.JpaVendorAdapter;
import org.springframework.orm.jpa.vendor.EclipseLinkJpaVendorAdapter;

class EclipseLinkCommitOrderTest extends JpaCommitOrder {
    @Override
    JpaVendorAdapter provider() {
        return new EclipseLinkJpaVendorAdapter();
    }
}
