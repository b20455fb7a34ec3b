unsigned checksum(const unsigned char *bytes, unsigned count) {
    unsigned low = 1, high = 0;
    for (unsigned i = 0; i < count; i++) {
        low = (low + bytes[i]) % 65521;
        high = (high + low) % 65521;
    }
    return high << 16 | low;
}
