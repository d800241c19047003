// Values of fragma_type.
#define U8 1
#define U16 2
#define F16 3
#define F32 4
#define I32 5
#define U32 6
#define I8 7
#define I16 8
#define F64 9
#define I64 10
#define U64 11
