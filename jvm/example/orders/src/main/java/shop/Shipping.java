package shop;

final class Shipping {
  CharSequence city(Order order) {
    return order.getAddress().getCity();
  }
}
