/* Telling a file's format from its first bytes, whether or not its codec was built. */
#include "base/numbers.h"
#include "io/codec.h"
#include "io/source.h"

enum { SNIFFED_BYTES = 512 };

#define Y4M_SIGNATURE LITERAL("YUV4MPEG2")
#define THROUGH_FFMPEG " (pipe it in: ffmpeg -i FILE -f yuv4mpegpipe - | fragma ...)"

/* Formats that people will try, so that the refusal can name them. */
static const struct {
    size_t offset;
    const char *signature, *description;
} strangers[] = {
    {4, "ftyphei", "a HEIC image"},
    {4, "ftypmif1", "a HEIF image"},
    {4, "ftypcrx", "a camera's raw file"},
    {4, "ftyp", "an MP4 or QuickTime video" THROUGH_FFMPEG},
    {0, "\x1a\x45\xdf\xa3", "a Matroska or WebM video" THROUGH_FFMPEG},
    {8, "AVI LIST", "an AVI video" THROUGH_FFMPEG},
    {4, "JXL ", "a JPEG XL image"},
    {0, "\xff\x0a", "a JPEG XL image"},
    {4, "jP  ", "a JPEG 2000 image"},
    {0, "\xff\x4f\xff\x51", "a JPEG 2000 image"},
    {0, "II\xbc", "a JPEG XR image"},
    {0, "\212MNG", "an MNG animation"},
    {0, "\213JNG", "a JNG image"},
    {0, "BA(", "an OS/2 array of bitmaps"},
    {0, "qoif", "a QOI image"},
    {0, "DDS |", "a DDS texture"},
    {0, "\xabKTX", "a KTX texture"},
    {0, "icns", "an Apple icon"},
    {0, "gimp xcf", "a GIMP document"},
    {0, "SDPX", "a DPX image"},
    {0, "XPDS", "a DPX image"},
    {0, "\x01\xda", "an SGI image"},
    {0, "FUJIFILMCCD", "a camera's raw file"},
    {0, "IIRO", "a camera's raw file"},
    {0, "SIMPLE  =", "a FITS file"},
    {0, "\x89HDF", "an HDF5 file"},
    {0, "CDF\1", "a NetCDF file"},
    {0, "CDF\2", "a NetCDF file"},
    {0, "MATLAB 5", "a MATLAB file"},
    {0, "NRRD000", "an NRRD volume"},
    {128, "DICM", "a DICOM image"},
    {344, "n+1", "a NIfTI volume"},
    {0, "PH\n", "a PFM of half floats"},
    {0, "Ph\n", "a PFM of half floats"},
    {0, "PF4\n", "a PFM of four channels"},
    {0, "\x28\xb5\x2f\xfd", "compressed with Zstandard"},
    {0, "\3757zXZ", "compressed with xz"},
    {4, "1AY&SY", "compressed with bzip2"},
    {0, "8BPS", "a Photoshop document"},
    {0, "P7\n", "a PAM image"},
    {0, "%PDF-", "a PDF document"},
    {0, "<?xml", "XML or SVG"},
    {0, "<svg", "an SVG drawing"},
    {0, "PK\3\4", "a zip archive, such as .npz or .xlsx"},
    {0, "\x1f\x8b", "compressed with gzip"},
    {0, "\xff\xfe", "UTF-16 text (save it as UTF-8)"},
    {0, "\xfe\xff", "UTF-16 text (save it as UTF-8)"},
    {0, "version https://git-lfs", "a Git LFS pointer"},
};

/* The first box lists the brands that the file keeps to. */
bool recognise_avif(struct bytes start)
{
    const size_t end = MIN(bytes_big_number(start, 0, 4), start.size);
    for (size_t at = 8; at < end && bytes_start_with(bytes_from(start, 4), LITERAL("ftyp"));
         at += 4)
        if (bytes_start_with(bytes_from(start, at), LITERAL("avif")) ||
            bytes_start_with(bytes_from(start, at), LITERAL("avis")))
            return true;
    return false;
}

bool recognise_bmp(struct bytes start)
{
    const uint32_t header_size = bytes_number(start, 14, 4);
    return bytes_start_with(start, LITERAL("BM")) && start.size >= 18 && header_size >= 12 &&
           header_size <= 124;
}

bool recognise_exr(struct bytes start)
{
    return bytes_start_with(start, LITERAL("\x76\x2f\x31\x01"));
}

bool recognise_gif(struct bytes start)
{
    return bytes_start_with(start, LITERAL("GIF87a")) || bytes_start_with(start, LITERAL("GIF89a"));
}

/* The first line names the program that wrote the file. */
bool recognise_hdr(struct bytes start)
{
    return bytes_start_with(start, LITERAL("#?RADIANCE")) ||
           bytes_start_with(start, LITERAL("#?RGBE")) ||
           (bytes_start_with(start, LITERAL("#?")) &&
            bytes_find(start, LITERAL("\nFORMAT=32-bit_rle_")) < start.size);
}

bool recognise_jpeg(struct bytes start)
{
    return bytes_start_with(start, LITERAL("\xff\xd8\xff"));
}

bool recognise_png(struct bytes start)
{
    return bytes_start_with(start, LITERAL("\x89PNG"));
}

/* TGA has no signature, only a header of 18 bytes that must make sense. */
bool recognise_tga(struct bytes start)
{
    const uint32_t has_palette = bytes_number(start, 1, 1), kind = bytes_number(start, 2, 1) & ~8U;
    const uint32_t depth = bytes_number(start, 16, 1);
    return start.size >= 18 && has_palette <= 1 && kind >= 1 && kind <= 3 &&
           (depth == 8 || depth == 15 || depth == 16 || depth == 24 || depth == 32) &&
           bytes_number(start, 12, 2) && bytes_number(start, 14, 2);
}

bool recognise_tiff(struct bytes start)
{
    return bytes_start_with(start, LITERAL("II*\0")) || bytes_start_with(start, LITERAL("MM\0*")) ||
           bytes_start_with(start, LITERAL("II+\0")) || bytes_start_with(start, LITERAL("MM\0+"));
}

bool recognise_webp(struct bytes start)
{
    return bytes_start_with(start, LITERAL("RIFF")) &&
           bytes_start_with(bytes_from(start, 8), LITERAL("WEBP"));
}

static bool recognise_csv(struct bytes start)
{
    for (size_t i = 0; i < start.size; i++)
        if (start.data[i] < ' ' && !is_white_space(start.data[i]))
            return false;
    return start.size > 0;
}

static const char *describe_stranger(struct bytes start)
{
    if (bytes_start_with(start, LITERAL("\0\0\1\0")))
        return "a Windows icon";
    for (size_t i = 0; i < COUNT_OF(strangers); i++) {
        const char *signature = strangers[i].signature;
        if (bytes_start_with(bytes_from(start, strangers[i].offset), bytes_of(signature)))
            return strangers[i].description;
    }
    return NULL;
}

fragma_status fail_unrecognised(struct bytes start)
{
    if (!start.size)
        return FAIL_FORMAT("the file is empty");
    const char *stranger = describe_stranger(start);
    return FAIL_FORMAT("this is %s; fragma reads PNG, JPEG, TIFF, WebP, AVIF, BMP, TGA, GIF, HDR, "
                       "PNM, PFM, EXR, NPY, "
                       "CSV and Y4M, and with `layout` frames without headers",
                       stranger ? stranger : "in an unknown format");
}

fragma_status fragma_source_get_format(fragma_source *source, fragma_format *format)
{
    REQUIRE(format);
    *format = FRAGMA_FORMAT_AUTO;
    REQUIRE(source);
    struct bytes start;
    TRY(source_peek(source, Y4M_SIGNATURE.size, &start));
    if (bytes_start_with(start, Y4M_SIGNATURE)) {
        *format = FRAGMA_FORMAT_Y4M;
        return FRAGMA_OK;
    }
    TRY(source_peek(source, SNIFFED_BYTES, &start));
    start.size = MIN(start.size, SNIFFED_BYTES);
    for (fragma_format each = FRAGMA_FORMAT_PNG; codec_of(each) && !*format; each++)
        if (codec_of(each)->recognise && codec_of(each)->recognise(start))
            *format = each;
    /* Text has no signature, so it comes last. */
    if (!*format && !describe_stranger(start) && recognise_csv(start))
        *format = FRAGMA_FORMAT_CSV;
    return FRAGMA_OK;
}
