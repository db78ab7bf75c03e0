package com.example

import io.colql.ColTable
import io.colql.ColqlException
import io.colql.ColqlType
import io.colql.Columns
import io.colql.Columns.col
import io.colql.EqualityIndex
import io.colql.ErrorCode
import io.colql.SortedIndex
import io.colql.UniqueIndex
import java.math.BigDecimal
import java.time.LocalDate
import kotlin.reflect.KProperty1

enum class Status { NEW, PAID }

interface Identified {
    val id: Long
}

@JvmRecord
data class Order(
    @UniqueIndex override val id: Long,
    @SortedIndex val amount: Double,
    val tax: Double,
    val quantity: Int?,
    val note: String?,
    val isGift: Boolean,
    @EqualityIndex val status: Status,
    val day: LocalDate,
) : Identified {
    val total get() = amount + tax
}

val Order.doubled get() = amount * 2

@JvmRecord
data class Price(@ColqlType("decimal(2)") val value: BigDecimal)

data class NotARecord(val amount: Double)

fun expect(actual: Any?, expected: Any?) = check(actual == expected) { "expected $expected, got $actual" }

fun expectRefusal(naming: () -> Any) =
    expect((runCatching(naming).exceptionOrNull() as? ColqlException)?.code(), ErrorCode.INVALID_COLUMN)

fun nameOf(property: KProperty1<Order, Double>): String = col(property).name()

fun queriesAKotlinRecord() {
    val day = LocalDate.of(2024, 5, 1)
    val tea = Order(1, 1.5, 0.25, 2, "tea", false, Status.NEW, day)
    val salt = Order(2, 2.5, 0.5, null, null, true, Status.PAID, day.plusDays(1))
    val orders = ColTable.of(Order::class.java)
    expect(orders.diagnostics().indexes().map { it.name() }, listOf("unique:id", "equality:status", "sorted:amount"))
    orders.insertMany(listOf(tea, salt))

    expect(orders.findBy(col(Order::id), 2L).get(), salt)
    expect(orders.where(col(Order::amount).gt(2.0)).list(), listOf(salt))
    expect(orders.where(col(Order::quantity).isNull()).list(), listOf(salt))
    expect(orders.where(col(Order::note).startsWith("t")).list(), listOf(tea))
    expect(orders.where(col(Order::isGift).eq(true)).list(), listOf(salt))
    expect(orders.where(col(Order::status).eq(Status.NEW)).list(), listOf(tea))
    expect(orders.query().orderBy(col(Order::day).desc()).list(), listOf(salt, tea))
    expect(orders.query().sum(col(Order::tax)), 0.75)
}

fun storesADecimal() {
    val prices = ColTable.of(Price::class.java)
    prices.insert(Price(BigDecimal("7.5")))
    expect(prices.query().sum(col(Price::value)), BigDecimal("7.50"))
}

fun queriesAJavaRecord() {
    val parcels = ColTable.of(Parcel::class.java)
    parcels.insertMany(listOf(Parcel(1, 0.5, "light"), Parcel(2, 9.0, "heavy")))
    val weight = Parcel::weight

    expect(parcels.where(col(Parcel::weight).gt(1.0)).list().map { it.id }, listOf(2L))
    expect(parcels.where(col(Parcel::weight).lt(1.0)).where(col(Parcel::label).eq("light")).count(), 1L)
    expect(col(weight).name(), "weight")
}

fun oneCallSiteNamesManyColumns() =
    expect(listOf(Order::amount, Order::tax, Order::amount).map(::nameOf), listOf("amount", "tax", "amount"))

fun refusesWhatIsNoComponent() {
    expectRefusal { col(Order::total) }
    expectRefusal { col(Order::doubled) }
    expectRefusal { col(NotARecord::amount) }
    expectRefusal { col(Parcel::pounds) }
    expectRefusal { col(Columns.DoubleAccessor<Order> { it.amount * 2 }) }
}

fun main() {
    queriesAKotlinRecord()
    storesADecimal()
    queriesAJavaRecord()
    oneCallSiteNamesManyColumns()
    refusesWhatIsNoComponent()
    println("Passed on Kotlin ${KotlinVersion.CURRENT}")
}
