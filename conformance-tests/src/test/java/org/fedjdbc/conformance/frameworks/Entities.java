package org.fedjdbc.conformance.frameworks;

import jakarta.persistence.CollectionTable;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.Lob;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Table;
import jakarta.persistence.Version;
import java.math.BigDecimal;
import java.sql.Blob;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.hibernate.Length;
import org.hibernate.annotations.BatchSize;

/** The mappings of {@link Crm}, none of which tells where its table is. */
final class Entities {
    static final List<Class<?>> ALL =
            List.of(Region.class, Purchase.class, Customer.class, Product.class, Stock.class, Document.class);

    private Entities() {}

    enum Tier {
        BASIC,
        GOLD
    }

    @Entity(name = "Region")
    @Table(name = "region")
    static class Region {
        @Id
        int id;

        String name;

        String name() {
            return name;
        }
    }

    @Entity(name = "Purchase")
    @Table(name = "purchase")
    static class Purchase {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        @ManyToOne(fetch = FetchType.LAZY)
        Customer customer;

        @ManyToOne(fetch = FetchType.LAZY)
        Product product;

        int quantity;
    }

    @Entity(name = "Customer")
    @Table(name = "customer")
    @BatchSize(size = 10)
    static class Customer {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        @Version
        int version;

        String name;
        String email;
        boolean active;

        @Enumerated(EnumType.STRING)
        Tier tier;

        Instant since;

        @Column(length = Length.LONG32)
        String notes;

        @Column(length = Length.LONG32)
        byte[] photo;

        @ManyToOne(fetch = FetchType.LAZY)
        Region region;

        @OneToMany(mappedBy = "customer")
        List<Purchase> purchases = new ArrayList<>();

        @ElementCollection
        @CollectionTable(name = "customer_tag", joinColumns = @JoinColumn(name = "customer_id"))
        @Column(name = "tag", nullable = false)
        Set<String> tags = new HashSet<>();

        static Customer named(String name) {
            Customer customer = new Customer();
            customer.name = name;
            return customer;
        }

        String name() {
            return name;
        }
    }

    @Entity(name = "Product")
    @Table(name = "product")
    static class Product {
        @Id
        String code;

        String name;
        BigDecimal price;

        static Product of(String code, String name) {
            Product product = new Product();
            product.code = code;
            product.name = name;
            return product;
        }

        String name() {
            return name;
        }
    }

    @Embeddable
    record Bin(String code, int site) {}

    @Entity(name = "Stock")
    @Table(name = "stock")
    static class Stock {
        @EmbeddedId
        Bin bin;

        @ManyToOne(fetch = FetchType.LAZY)
        @JoinColumn(name = "site", insertable = false, updatable = false)
        Region region;

        int quantity;
    }

    @Entity(name = "Document")
    @Table(name = "document")
    static class Document {
        @Id
        int id;

        @Lob
        @Column(length = Length.LONG32)
        String body;

        @Lob
        @Column(length = Length.LONG32)
        Blob scan;
    }
}
