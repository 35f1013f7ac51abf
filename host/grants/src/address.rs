//! Which kind of network an address lies in.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Range {
    Public,
    Loopback,
    Private,
    /// No grant opens these. Link-local addresses are among them, since clouds hand out keys there.
    Reserved,
}

impl Range {
    pub fn of(address: IpAddr) -> Self {
        match address {
            IpAddr::V4(address) => Self::of_v4(address),
            IpAddr::V6(address) => Self::of_v6(address),
        }
    }

    fn of_v4(address: Ipv4Addr) -> Self {
        match address.octets() {
            [127, ..] => Self::Loopback,
            [0 | 224.., ..] | [169, 254, ..] | [192, 0, 0, _] => Self::Reserved,
            [10, ..] | [172, 16..=31, ..] | [192, 168, ..] => Self::Private,
            // Carriers' networks, and those for benchmarks.
            [100, 64..=127, ..] | [198, 18 | 19, ..] => Self::Private,
            _ => Self::Public,
        }
    }

    fn of_v6(address: Ipv6Addr) -> Self {
        let inner =
            |high: u16, low: u16| Self::of_v4((u32::from(high) << 16 | u32::from(low)).into());
        match address.segments() {
            [0, 0, 0, 0, 0, 0, 0, 1] => Self::Loopback,
            // Mapped, translated and 6to4 addresses lead to the IPv4 address inside them.
            [0, 0, 0, 0, 0, 0xffff, high, low]
            | [0x64, 0xff9b, 0, 0, 0, 0, high, low]
            | [0x2002, high, low, ..] => inner(high, low),
            // Teredo tunnels.
            [0x2001, 0, ..] => Self::Reserved,
            [0x2000..=0x3fff, ..] => Self::Public,
            [0xfc00..=0xfdff | 0xfec0..=0xfeff, ..] => Self::Private,
            _ => Self::Reserved,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_classed_by_where_it_leads() {
        for (range, addresses) in [
            (
                Range::Public,
                "203.0.113.9 172.32.0.1 100.128.0.1 2001:db8::1 ::ffff:203.0.113.9",
            ),
            (
                Range::Loopback,
                "127.0.0.1 127.9.9.9 ::1 ::ffff:127.0.0.1 64:ff9b::7f00:1",
            ),
            (
                Range::Private,
                "10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 100.64.0.1 fd12::1 2002:a00:1::",
            ),
            (
                Range::Reserved,
                "0.0.0.0 :: 169.254.1.1 ::ffff:169.254.1.1 fe80::1 224.0.0.1 255.255.255.255 ff02::1 ::127.0.0.1",
            ),
        ] {
            for address in addresses.split(' ') {
                assert_eq!(Range::of(address.parse().unwrap()), range, "{address}");
            }
        }
    }
}
